#include "train/export/calibrate.h"

#include "base/status.h"

#include <math.h>

typedef struct {
    value_range *ranges;
    bool finite;
} survey;

static void watch_node(void *context, int node, const float *values, size_t count)
{
    survey *seen = context;
    value_range range = seen->ranges[node];
    bool finite = true;
    for (size_t i = 0; i < count; i++) {
        range.low = MIN(range.low, values[i]);
        range.high = MAX(range.high, values[i]);
        finite &= isfinite(values[i]) != 0;
    }
    seen->ranges[node] = range;
    seen->finite &= finite;
}

static alight_status run_batches(engine *runner, const export_options *options, survey *seen,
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
        if (!seen->finite)
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "the network overflows on the calibration data; train it again at "
                               "a lower rate");
    }
}

value_range *calibrate_ranges(const graph *net, const export_options *options, alight_error *error)
{
    const engine_options exact = {.precision = ENGINE_FLOAT32, .threads = options->threads};
    engine *runner;
    if (engine_create(net, &exact, &runner, error) != ALIGHT_OK)
        return NULL;
    survey seen = {g_new0(value_range, net->node_count), true};
    if (run_batches(runner, options, &seen, error) != ALIGHT_OK)
        g_clear_pointer(&seen.ranges, g_free);
    engine_destroy(runner);
    return seen.ranges;
}
