/* With u = x - mean, the norm is z = scale u + bias, where scale = weight / deviation. Over n
 * values of a channel with gradients g by z (Ioffe and Szegedy, 2015):
 *
 *     by bias = sum g      by weight = sum g u / deviation
 *     by x = scale (g - sum g / n - u sum g u / (n deviation^2))
 *
 * Each direction is a sweep that sums and a sweep that writes. Pooling needs only the weight's
 * sign, so the first sweep does it, and the two in the middle see a quarter of the values. */
#include "train/graph/fused_norm.h"

#include "train/graph/runs.h"

#include <glib.h>
#include <math.h>

enum { SOURCE, WEIGHT, BIAS, SHORTCUT, POOLED, FIGURES, OPERANDS };
enum { LANES = 16, RUN_VALUES = 512, JOB_VALUES = 1 << 15, JOBS_PER_THREAD = 4 };

/* Runs that repeat a value for each channel, and runs of each job's own. */
enum { MEAN, SCALE, SHIFT, SIGN, SLOPE, FACTORS };
enum { SUM, PRODUCT_SUM, UPPER, LOWER, THIRD, FOURTH, SCRATCHES };

typedef struct {
    fused_norm op;
    bool batch_figures;
} recorded_norm;

typedef struct {
    fused_norm op;
    size_t channels, run, pitch; /* a run is an even number of whole pixels */
    size_t count, pooled_count;  /* of values; the same without pooling */
    int jobs;
    float *runs;
    const void *source, *shortcut, *gradient;
    void *pooled;  /* or the source */
    void *by_norm; /* the gradient by z, where it is pooled */
    void *result;
} sweep;

static float *factor(const sweep *work, int which)
{
    return work->runs + which * work->pitch;
}

static float *scratch(const sweep *work, int job, int which)
{
    return factor(work, FACTORS + job * SCRATCHES + which);
}

static sweep start_sweeps(bridge *torch, const fused_norm *op)
{
    const bridge_shape shape = op->source;
    sweep work = {.op = *op, .channels = (size_t)shape.channels};
    work.run = MAX(RUN_VALUES / work.channels / 2, 1) * 2 * work.channels;
    work.pitch = (work.run / LANES + 1) * LANES;
    work.count = (size_t)(shape.samples * shape.height * shape.width) * work.channels;
    work.pooled_count = op->pools ? work.count / 4 : work.count;
    const size_t most = op->threads > 1 ? (size_t)op->threads * JOBS_PER_THREAD : 1;
    work.jobs = (int)CLAMP(work.count / MAX(JOB_VALUES, 16 * work.run), 1, most);
    const bridge_shape runs = {1, FACTORS + work.jobs * SCRATCHES, 1, (int64_t)work.pitch};
    work.runs = bridge_data(torch, bridge_stage(torch, runs, BRIDGE_FLOAT32));
    return work;
}

static bridge_shape pooled_shape(const fused_norm *op)
{
    const int side = op->pools ? 2 : 1;
    return (bridge_shape){op->source.samples, op->source.channels, op->source.height / side,
                          op->source.width / side};
}

/* Where a job's share of `count` values starts, if shares are whole multiples of `unit`. */
static size_t share(const sweep *work, int job, size_t count, size_t unit)
{
    return MIN((count + unit - 1) / unit * (size_t)job / (size_t)work->jobs * unit, count);
}

static void clear_sums(const sweep *work, int job)
{
    memset(scratch(work, job, SUM), 0, 2 * work->pitch * sizeof(float));
}

/* Adds up every job's sums, in one order, into the first pixel of job 0's. */
ALIGHT_VECTORISED static const float *total(const sweep *work, int which)
{
    float *all = scratch(work, 0, which);
    for (int job = 1; job < work->jobs; job++)
        for (size_t i = 0; i < work->run; i++)
            all[i] += scratch(work, job, which)[i];
    for (size_t first = work->channels; first < work->run; first += work->channels)
        for (size_t c = 0; c < work->channels; c++)
            all[c] += all[first + c];
    return all;
}

static inline void add_moments(float *restrict sum, float *restrict squares,
                               const float *restrict x, const float *restrict guess, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const float u = x[i] - guess[i];
        sum[i] += u;
        squares[i] += u * u;
    }
}

static inline void load_measured(const sweep *work, int job, float *x, size_t first, size_t count)
{
    run_load(x, work->source, work->op.type, first, count);
    add_moments(scratch(work, job, SUM), scratch(work, job, PRODUCT_SUM), x, factor(work, MEAN),
                count);
}

ALIGHT_VECTORISED static void measure(void *context, int job)
{
    const sweep *work = context;
    clear_sums(work, job);
    const size_t end = share(work, job + 1, work->count, work->run);
    for (size_t at = share(work, job, work->count, work->run); at < end; at += work->run)
        load_measured(work, job, scratch(work, job, UPPER), at, MIN(work->run, end - at));
}

static inline void pool_lanes(float *restrict best, const float *restrict upper,
                              const float *restrict lower, const float *restrict sign, size_t next)
{
#pragma GCC unroll 1
    for (size_t i = 0; i < LANES; i++)
        best[i] = sign[i] * max_float(max_float(sign[i] * upper[i], sign[i] * upper[next + i]),
                                      max_float(sign[i] * lower[i], sign[i] * lower[next + i]));
}

ALIGHT_VECTORISED static void measure_and_pool(void *context, int job)
{
    const sweep *work = context;
    const size_t channels = work->channels, row = (size_t)work->op.source.width * channels;
    float *upper = scratch(work, job, UPPER), *lower = scratch(work, job, LOWER);
    float *best = scratch(work, job, THIRD);
    const float *sign = factor(work, SIGN);
    clear_sums(work, job);
    const size_t end = share(work, job + 1, work->count, 2 * row);
    for (size_t rows = share(work, job, work->count, 2 * row); rows < end; rows += 2 * row) {
        for (size_t at = 0; at < row; at += work->run) {
            const size_t count = MIN(work->run, row - at);
            load_measured(work, job, upper, rows + at, count);
            load_measured(work, job, lower, rows + row + at, count);
            for (size_t pixel = 0; pixel < count / 2; pixel += channels)
                for (size_t c = 0; c < channels; c += LANES)
                    pool_lanes(best + pixel + c, upper + 2 * pixel + c, lower + 2 * pixel + c,
                               sign + c, channels);
            run_store(best, work->pooled, work->op.type, rows / 4 + at / 2, count / 2);
        }
    }
}

static inline void centre_and_scale(float *restrict u, float *restrict z,
                                    const float *restrict mean, const float *restrict scale,
                                    const float *restrict shift, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        u[i] -= mean[i];
        z[i] = u[i] * scale[i] + shift[i];
    }
}

/* Leaves u in UPPER and what the activation sees in LOWER. */
static inline void load_normalised(const sweep *work, int job, size_t first, size_t count)
{
    float *u = scratch(work, job, UPPER), *z = scratch(work, job, LOWER);
    run_load(u, work->pooled, work->op.type, first, count);
    centre_and_scale(u, z, factor(work, MEAN), factor(work, SCALE), factor(work, SHIFT), count);
    if (work->shortcut) {
        float *other = scratch(work, job, THIRD);
        run_load(other, work->shortcut, work->op.type, first, count);
        for (size_t i = 0; i < count; i++)
            z[i] += other[i];
    }
}

ALIGHT_VECTORISED static void normalise(void *context, int job)
{
    const sweep *work = context;
    const size_t end = share(work, job + 1, work->pooled_count, work->run);
    for (size_t at = share(work, job, work->pooled_count, work->run); at < end; at += work->run) {
        const size_t count = MIN(work->run, end - at);
        load_normalised(work, job, at, count);
        run_activate(scratch(work, job, LOWER), count, work->op.activation, work->op.leak);
        run_store(scratch(work, job, LOWER), work->result, work->op.type, at, count);
    }
}

static inline void add_gradients(float *restrict sum, float *restrict products,
                                 const float *restrict g, const float *restrict u, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sum[i] += g[i];
        products[i] += g[i] * u[i];
    }
}

ALIGHT_VECTORISED static void gather_gradients(void *context, int job)
{
    const sweep *work = context;
    float *g = scratch(work, job, THIRD);
    clear_sums(work, job);
    const size_t end = share(work, job + 1, work->pooled_count, work->run);
    for (size_t at = share(work, job, work->pooled_count, work->run); at < end; at += work->run) {
        const size_t count = MIN(work->run, end - at);
        load_normalised(work, job, at, count);
        run_load(g, work->gradient, work->op.type, at, count);
        run_deactivate(g, scratch(work, job, LOWER), count, work->op.activation, work->op.leak);
        add_gradients(scratch(work, job, SUM), scratch(work, job, PRODUCT_SUM), g,
                      scratch(work, job, UPPER), count);
        if (work->by_norm != work->gradient)
            run_store(g, work->by_norm, work->op.type, at, count);
    }
}

/* From here on SHIFT and SLOPE give what the batch's figures add to the gradient: shift + slope x.
 */
static inline void to_gradient(float *restrict x, const float *restrict g,
                               const float *restrict scale, const float *restrict shift,
                               const float *restrict slope, size_t count)
{
    for (size_t i = 0; i < count; i++)
        x[i] = g[i] * scale[i] + (shift[i] + slope[i] * x[i]);
}

ALIGHT_VECTORISED static void spread_gradients(void *context, int job)
{
    const sweep *work = context;
    float *x = scratch(work, job, UPPER), *g = scratch(work, job, THIRD);
    const size_t end = share(work, job + 1, work->count, work->run);
    for (size_t at = share(work, job, work->count, work->run); at < end; at += work->run) {
        const size_t count = MIN(work->run, end - at);
        run_load(x, work->source, work->op.type, at, count);
        run_load(g, work->by_norm, work->op.type, at, count);
        to_gradient(x, g, factor(work, SCALE), factor(work, SHIFT), factor(work, SLOPE), count);
        run_store(x, work->result, work->op.type, at, count);
    }
}

/* The first of the four that equals the best takes the gradient, and leaves none for the others. */
static inline void unpool_lanes(float *restrict x, float *restrict g, const float *restrict best,
                                const sweep *work, size_t c)
{
    const float *scale = factor(work, SCALE) + c, *shift = factor(work, SHIFT) + c;
    const float *slope = factor(work, SLOPE) + c;
#pragma GCC unroll 1
    for (size_t i = 0; i < LANES; i++) {
        const float offered = g[i], taken = x[i] == best[i] ? offered : 0;
        g[i] = offered - taken;
        x[i] = taken * scale[i] + (shift[i] + slope[i] * x[i]);
    }
}

ALIGHT_VECTORISED static void spread_pooled_gradients(void *context, int job)
{
    const sweep copy = *(const sweep *)context, *work = &copy;
    const size_t channels = work->channels, row = (size_t)work->op.source.width * channels;
    float *x = scratch(work, job, UPPER), *g = scratch(work, job, THIRD);
    float *best = scratch(work, job, FOURTH);
    const size_t end = share(work, job + 1, work->count, 2 * row);
    for (size_t rows = share(work, job, work->count, 2 * row); rows < end; rows += 2 * row) {
        for (size_t at = 0; at < row; at += work->run) {
            const size_t count = MIN(work->run, row - at);
            run_load(best, work->pooled, work->op.type, rows / 4 + at / 2, count / 2);
            run_load(g, work->by_norm, work->op.type, rows / 4 + at / 2, count / 2);
            for (size_t first = rows + at; first < rows + 2 * row; first += row) {
                run_load(x, work->source, work->op.type, first, count);
                for (size_t pixel = 0; pixel < count / 2; pixel += channels)
                    for (size_t c = 0; c < channels; c += LANES) {
                        float *left = x + 2 * pixel + c;
                        unpool_lanes(left, g + pixel + c, best + pixel + c, work, c);
                        unpool_lanes(left + channels, g + pixel + c, best + pixel + c, work, c);
                    }
                run_store(x, work->result, work->op.type, first, count);
            }
        }
    }
}

/* Figures are each channel's mean, and then each one's inverse deviation. */
ALIGHT_VECTORISED static void set_factors(const sweep *work, const float *figures,
                                          const float *weight, const float *bias)
{
    const size_t channels = work->channels;
    memcpy(factor(work, MEAN), figures, channels * sizeof *figures);
    memcpy(factor(work, SHIFT), bias, channels * sizeof *bias);
    for (size_t c = 0; c < channels; c++)
        factor(work, SCALE)[c] = weight[c] * figures[channels + c];
    for (int which = MEAN; which <= SHIFT; which++)
        run_repeat(factor(work, which), channels, work->run);
}

static void derivative(bridge *torch, const void *context, const bridge_tensor *operands,
                       bridge_tensor gradient, bridge_tensor *found)
{
    const recorded_norm *recorded = context;
    const fused_norm *op = &recorded->op;
    sweep work = start_sweeps(torch, op);
    const bridge_shape vector = {1, op->source.channels, 1, 1};
    const bool activates = run_can_activate(op->activation);
    const bridge_tensor by_norm =
        activates ? bridge_stage(torch, pooled_shape(op), op->type) : gradient;
    const bool by_norm_is_free = activates && !op->pools && operands[SHORTCUT] == BRIDGE_NONE;
    found[SOURCE] = by_norm_is_free ? by_norm : bridge_stage(torch, op->source, op->type);
    found[WEIGHT] = bridge_stage(torch, vector, BRIDGE_FLOAT32);
    found[BIAS] = bridge_stage(torch, vector, BRIDGE_FLOAT32);
    found[SHORTCUT] = by_norm;
    work.source = bridge_data(torch, operands[SOURCE]);
    work.pooled = bridge_data(torch, operands[op->pools ? POOLED : SOURCE]);
    work.shortcut = activates ? bridge_data(torch, operands[SHORTCUT]) : NULL;
    work.gradient = bridge_data(torch, gradient);
    work.by_norm = bridge_data(torch, by_norm);
    work.result = bridge_data(torch, found[SOURCE]);
    const float *figures = bridge_data(torch, operands[FIGURES]);
    const float *weight = bridge_data(torch, operands[WEIGHT]);
    const float *bias = bridge_data(torch, operands[BIAS]);
    float *by_weight = bridge_data(torch, found[WEIGHT]),
          *by_bias = bridge_data(torch, found[BIAS]);
    if (!by_bias)
        return;

    set_factors(&work, figures, weight, bias);
    bridge_parallel(torch, work.jobs, gather_gradients, &work);
    const float *sum = total(&work, SUM), *products = total(&work, PRODUCT_SUM);
    const float each = recorded->batch_figures ? (float)work.channels / (float)work.count : 0;
    float *shift = factor(&work, SHIFT), *slope = factor(&work, SLOPE);
    for (size_t c = 0; c < work.channels; c++) {
        const float inverse = figures[work.channels + c], part = -each * weight[c] * inverse;
        by_bias[c] = sum[c];
        by_weight[c] = products[c] * inverse;
        slope[c] = part * by_weight[c] * inverse;
        shift[c] = part * sum[c] - slope[c] * figures[c];
    }
    run_repeat(shift, work.channels, work.run);
    run_repeat(slope, work.channels, work.run);
    bridge_parallel(torch, work.jobs, op->pools ? spread_pooled_gradients : spread_gradients,
                    &work);
}

/* Sums are of differences from a guess at the mean, so that a large mean costs no digits. */
static void guess_means(const sweep *work)
{
    enum { PIXELS = 4 };
    float *guess = factor(work, MEAN), *x = scratch(work, 0, UPPER);
    const size_t pixels = work->count / work->channels;
    memset(guess, 0, work->channels * sizeof *guess);
    for (size_t i = 0; i < PIXELS; i++) {
        const size_t pixel = (size_t)((double)pixels * (0.137 + 0.243 * (double)i));
        run_load(x, work->source, work->op.type, pixel * work->channels, work->channels);
        for (size_t c = 0; c < work->channels; c++)
            guess[c] += x[c] / PIXELS;
    }
    run_repeat(guess, work->channels, work->run);
}

ALIGHT_VECTORISED static void take_figures(const sweep *work, float *restrict figures,
                                           float *restrict means, float *restrict variances)
{
    const float *sum = total(work, SUM), *squares = total(work, PRODUCT_SUM);
    const float *guess = factor(work, MEAN);
    const float n = (float)work->count / (float)work->channels;
    const float momentum = (float)work->op.momentum, epsilon = (float)work->op.epsilon;
    for (size_t c = 0; c < work->channels; c++) {
        const float offset = sum[c] / n, variance = max_float(0, squares[c] / n - offset * offset);
        figures[c] = guess[c] + offset;
        figures[work->channels + c] = 1 / sqrtf(variance + epsilon);
        means[c] += momentum * (figures[c] - means[c]);
        variances[c] += momentum * (variance - variances[c]);
    }
}

bool fused_norm_can_pool(graph_shape source)
{
    return source.channels % LANES == 0 && source.height % 2 == 0 && source.width % 2 == 0;
}

bridge_tensor fused_norm_apply(bridge *torch, const fused_norm *op, const bridge_operands *operands)
{
    sweep work = start_sweeps(torch, op);
    const bridge_tensor used[OPERANDS] = {
        [SOURCE] = operands->sources[0],
        [WEIGHT] = operands->weight,
        [BIAS] = operands->bias,
        [SHORTCUT] = operands->sources[1],
        [POOLED] = op->pools ? bridge_stage(torch, pooled_shape(op), op->type) : BRIDGE_NONE,
        [FIGURES] =
            bridge_stage(torch, (bridge_shape){2, op->source.channels, 1, 1}, BRIDGE_FLOAT32),
    };
    const bridge_tensor result = bridge_stage(torch, pooled_shape(op), op->type);
    work.source = bridge_data(torch, used[SOURCE]);
    work.pooled = bridge_data(torch, used[op->pools ? POOLED : SOURCE]);
    work.shortcut = bridge_data(torch, used[SHORTCUT]);
    work.result = bridge_data(torch, result);
    const float *weight = bridge_data(torch, used[WEIGHT]), *bias = bridge_data(torch, used[BIAS]);
    float *means = bridge_data(torch, operands->mean);
    float *variances = bridge_data(torch, operands->variance);
    float *figures = bridge_data(torch, used[FIGURES]);
    if (!figures)
        return BRIDGE_NONE;

    if (op->pools)
        for (size_t c = 0; c < work.channels; c++)
            factor(&work, SIGN)[c] = weight[c] < 0 ? -1 : 1;
    if (op->pools || operands->batch_figures) {
        guess_means(&work);
        bridge_parallel(torch, work.jobs, op->pools ? measure_and_pool : measure, &work);
    }
    if (operands->batch_figures) {
        take_figures(&work, figures, means, variances);
    } else {
        for (size_t c = 0; c < work.channels; c++) {
            figures[c] = means[c];
            figures[work.channels + c] = 1 / sqrtf(variances[c] + (float)op->epsilon);
        }
    }
    set_factors(&work, figures, weight, bias);
    bridge_parallel(torch, work.jobs, normalise, &work);
    const recorded_norm recorded = {*op, operands->batch_figures};
    return bridge_attach(torch, result, used, OPERANDS, derivative, &recorded, sizeof recorded);
}
