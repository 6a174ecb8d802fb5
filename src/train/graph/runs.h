/* Arithmetic on runs of values, in loops that vectorise. Code that works on a tensor loads a run
 * into float32, takes it through these while it is in the first cache, and stores it. */
#ifndef ALIGHT_TRAIN_GRAPH_RUNS_H
#define ALIGHT_TRAIN_GRAPH_RUNS_H

#include "base/simd.h"
#include "train/graph/bridge.h"

#include <string.h>

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t bits_from_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline void run_load(float *restrict run, const void *restrict tensor, bridge_type type,
                            size_t first, size_t count)
{
    if (type == BRIDGE_FLOAT32) {
        memcpy(run, (const float *)tensor + first, count * sizeof *run);
        return;
    }
    const uint16_t *halves = (const uint16_t *)tensor + first;
    /* The next run arrives while this one is worked on. Fetching past the end is harmless. */
    for (size_t i = 0; i < count; i += 32)
        __builtin_prefetch(halves + count + i);
    for (size_t i = 0; i < count; i++)
        run[i] = float_from_bits((uint32_t)halves[i] << 16);
}

/* Rounds to the nearest, ties to even. */
static inline void run_store(const float *restrict run, void *restrict tensor, bridge_type type,
                             size_t first, size_t count)
{
    if (type == BRIDGE_FLOAT32) {
        memcpy((float *)tensor + first, run, count * sizeof *run);
        return;
    }
    uint16_t *halves = (uint16_t *)tensor + first;
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = bits_from_float(run[i]);
        halves[i] = (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    }
}

/* Fills a run from one value for each channel, which it starts with. */
static inline void run_repeat(float *run, size_t channels, size_t count)
{
    for (size_t i = channels; i < count; i += channels)
        memcpy(run + i, run, channels * sizeof *run);
}

/* To 3 parts in 10^7 between -87 and 87, and level beyond: 2^n from the exponent's bits, times a
 * Taylor series of the rest. */
static inline float quick_exp(float x)
{
    const float rounder = 0x1.8p23F; /* adding it leaves a whole number in the low bits */
    x = clamp_float(x, -87, 87);
    const float rounded = x * 1.44269504F + rounder, n = rounded - rounder;
    const float r = x - n * 0.693359375F + n * 2.12194440e-4F;
    const float high = 1 / 6.0F + r * (1 / 24.0F + r * (1 / 120.0F + r * (1 / 720.0F)));
    return (1 + r * (1 + r * (0.5F + r * high))) *
           float_from_bits((bits_from_float(rounded) + 127) << 23);
}

static inline bool run_can_activate(graph_op op)
{
    return op == GRAPH_RELU || op == GRAPH_LEAKY_RELU || op == GRAPH_ELU || op == GRAPH_SILU;
}

/* Any other op leaves the run as it is. NAN stays NAN. */
static inline void run_activate(float *run, size_t count, graph_op op, float leak)
{
    if (op == GRAPH_RELU)
        for (size_t i = 0; i < count; i++)
            run[i] = run[i] < 0 ? 0 : run[i];
    else if (op == GRAPH_LEAKY_RELU)
        for (size_t i = 0; i < count; i++)
            run[i] *= run[i] < 0 ? leak : 1;
    else if (op == GRAPH_ELU)
        for (size_t i = 0; i < count; i++)
            run[i] = run[i] < 0 ? quick_exp(run[i]) - 1 : run[i];
    else if (op == GRAPH_SILU)
        for (size_t i = 0; i < count; i++)
            run[i] /= 1 + quick_exp(-run[i]);
}

/* Takes a gradient back through the activation of x. */
static inline void run_deactivate(float *restrict gradient, const float *restrict x, size_t count,
                                  graph_op op, float leak)
{
    if (op == GRAPH_RELU || op == GRAPH_LEAKY_RELU) {
        const float below = op == GRAPH_RELU ? 0 : leak;
        for (size_t i = 0; i < count; i++)
            gradient[i] *= x[i] > 0 ? 1 : below;
    } else if (op == GRAPH_ELU) {
        for (size_t i = 0; i < count; i++)
            gradient[i] *= quick_exp(min_float(x[i], 0));
    } else if (op == GRAPH_SILU) {
        for (size_t i = 0; i < count; i++) {
            const float sigmoid = 1 / (1 + quick_exp(-x[i]));
            gradient[i] *= sigmoid * (1 + x[i] * (1 - sigmoid));
        }
    }
}

#endif
