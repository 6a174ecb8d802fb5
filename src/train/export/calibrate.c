#include "train/export/calibrate.h"

#include "base/status.h"

#include <math.h>

/* A value's bin is its sign, its exponent and five more bits, so bins are at most 3 % wide and need
 * no first pass to find the range. */
enum { DROPPED_BITS = 18, BINS_PER_SIGN = 1 << (31 - DROPPED_BITS), BINS_PER_OCTAVE = 32 };
enum { FIRST_INFINITE_BIN = 255 * BINS_PER_OCTAVE, OCTAVES_SEARCHED = 6 };

typedef union {
    float value;
    uint32_t bits;
} float_bits;

typedef struct {
    uint64_t bins[2][BINS_PER_SIGN]; /* positive, negative */
    double *channel_sums, count_per_channel;
} node_tally;

struct calibration {
    const graph *net;
    node_tally *nodes;
};

static void watch_node(void *context, int node, const float *values, size_t count)
{
    const calibration *seen = context;
    node_tally *tally = &seen->nodes[node];
    const graph_shape shape = seen->net->nodes[node].shape;
    const size_t places = (size_t)shape.width * (size_t)shape.height;
    for (size_t plane = 0; plane < count / places; plane++) {
        double sum = 0;
        for (size_t i = 0; i < places; i++) {
            const float_bits x = {*values++};
            tally->bins[x.bits >> 31][(x.bits >> DROPPED_BITS) % BINS_PER_SIGN]++;
            sum += x.value;
        }
        tally->channel_sums[plane % (size_t)shape.channels] += sum;
    }
    tally->count_per_channel += (double)count / shape.channels;
}

static bool all_finite(const calibration *seen)
{
    for (int node = 0; node < seen->net->node_count; node++)
        for (int channel = 0; channel < seen->net->nodes[node].shape.channels; channel++)
            if (!isfinite(seen->nodes[node].channel_sums[channel]))
                return false;
    return true;
}

static alight_status run_batches(engine *runner, const export_options *options, calibration *seen,
                                 alight_error *error)
{
    for (int index = 0;; index++) {
        engine_batch batch = {.mode = ENGINE_EVALUATE, .watch = watch_node, .watch_context = seen};
        alight_status status = options->feed(options->feed_context, index, &batch, error);
        if (status == ALIGHT_OK && batch.samples == 0)
            return index ? ALIGHT_OK
                         : alight_fail(error, ALIGHT_BAD_INPUT,
                                       "int8 has no samples to be calibrated on; give some data");
        if (status == ALIGHT_OK)
            status = engine_forward(runner, &batch, error);
        if (status != ALIGHT_OK)
            return status;
        if (!all_finite(seen))
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "the network overflows on the calibration data; train it again at "
                               "a lower rate");
    }
}

calibration *calibration_run(const graph *net, const export_options *options, alight_error *error)
{
    const engine_options exact = {.precision = ENGINE_FLOAT32, .threads = options->threads};
    engine *runner;
    if (engine_create(net, &exact, &runner, error) != ALIGHT_OK)
        return NULL;
    calibration *seen = g_new(calibration, 1);
    *seen = (calibration){net, g_new0(node_tally, net->node_count)};
    for (int i = 0; i < net->node_count; i++)
        seen->nodes[i].channel_sums = g_new0(double, net->nodes[i].shape.channels);
    if (run_batches(runner, options, seen, error) != ALIGHT_OK)
        g_clear_pointer(&seen, calibration_destroy);
    engine_destroy(runner);
    return seen;
}

void calibration_destroy(calibration *seen)
{
    for (int i = 0; i < seen->net->node_count; i++)
        g_free(seen->nodes[i].channel_sums);
    g_free(seen->nodes);
    g_free(seen);
}

double calibration_mean(const calibration *seen, int node, int channel)
{
    return seen->nodes[node].channel_sums[channel] / seen->nodes[node].count_per_channel;
}

static float bin_start(int bin)
{
    return (float_bits){.bits = (uint32_t)bin << DROPPED_BITS}.value;
}

/* The sizes of one sign's values, of which those beyond `limit` count as equal to it. */
typedef struct {
    const uint64_t *bins;
    float limit;
    int end; /* after the last bin that is used */
    double rounded_count;
} side;

static side side_of(const uint64_t *bins, float limit)
{
    side values = {bins, limit, 0, 0};
    for (int bin = 1; bin < FIRST_INFINITE_BIN; bin++) /* zeros are exact */
        if (bins[bin]) {
            values.end = bin + 1;
            values.rounded_count += bin_start(bin) < limit ? (double)bins[bin] : 0;
        }
    return values;
}

/* The best reach on this side, given that on the other. */
static float best_reach(const side *values, double other_reach, double rounded_count)
{
    double least = INFINITY;
    float best = 0;
    for (int edge = values->end; edge >= MAX(values->end - OCTAVES_SEARCHED * BINS_PER_OCTAVE, 0);
         edge--) {
        const float reach = fminf(bin_start(edge), values->limit);
        const double step = (reach + other_reach) / UINT8_MAX;
        double error = rounded_count * step * step / 12;
        for (int bin = edge; bin < values->end; bin++) {
            const double excess = fminf(bin_start(bin + 1), values->limit) - reach;
            error += (double)values->bins[bin] * excess * excess;
        }
        if (error < least) {
            least = error;
            best = reach;
        }
    }
    return best;
}

value_range calibration_range(const calibration *seen, int node, float floor)
{
    const side above = side_of(seen->nodes[node].bins[0], INFINITY);
    const side below = side_of(seen->nodes[node].bins[1], -floor);
    const double rounded_count = above.rounded_count + below.rounded_count;
    value_range range = {0, 0};
    for (int round = 0; round < 2; round++) {
        range.high = best_reach(&above, -range.low, rounded_count);
        range.low = -best_reach(&below, range.high, rounded_count);
    }
    return range;
}
