#include "train/graph/feed.h"

#include "train/graph/runs.h"

#include <glib.h>

enum { RUN_VALUES = 768, RUNS_PER_JOB = 256 };

typedef struct {
    const uint8_t *pixels; /* or else */
    const float *floats;
    void *result;
    bridge_type type;
    size_t count, run;
    float *scale, *shift; /* runs */
} feed;

ALIGHT_VECTORISED static void convert(void *context, int job)
{
    const feed work = *(const feed *)context;
    float *x = g_new(float, work.run);
    const size_t first = (size_t)job * RUNS_PER_JOB * work.run;
    for (size_t at = first; at < MIN(first + RUNS_PER_JOB * work.run, work.count); at += work.run) {
        const size_t count = MIN(work.run, work.count - at);
        if (work.pixels)
            for (size_t i = 0; i < count; i++)
                x[i] = work.pixels[at + i] / 255.0F * work.scale[i] + work.shift[i];
        else
            for (size_t i = 0; i < count; i++)
                x[i] = work.floats[at + i] * work.scale[i] + work.shift[i];
        run_store(x, work.result, work.type, at, count);
    }
    g_free(x);
}

static float *repeated(const float *values, size_t channels, size_t count)
{
    float *run = g_new(float, count);
    memcpy(run, values, channels * sizeof *run);
    run_repeat(run, channels, count);
    return run;
}

bridge_tensor feed_input(bridge *torch, const engine_input *input, bool channels_last,
                         bridge_shape shape, bridge_type type, const float *scale,
                         const float *shift)
{
    const size_t channels = (size_t)shape.channels;
    const bridge_tensor result = bridge_stage(torch, shape, type);
    feed work = {.pixels = input->pixels,
                 .floats = input->planes,
                 .result = bridge_data(torch, result),
                 .type = type,
                 .count = (size_t)(shape.samples * shape.height * shape.width) * channels,
                 .run = MAX(RUN_VALUES / channels, 1) * channels};
    if (input->planes && !channels_last) {
        const bridge_tensor reordered = bridge_stage(torch, shape, BRIDGE_FLOAT32);
        bridge_copy(torch, reordered, bridge_borrow(torch, input->planes, shape, false));
        work.floats = bridge_data(torch, reordered);
    }
    work.scale = repeated(scale, channels, work.run);
    work.shift = repeated(shift, channels, work.run);
    bridge_parallel(torch, (int)((work.count - 1) / (RUNS_PER_JOB * work.run) + 1), convert, &work);
    g_free(work.scale);
    g_free(work.shift);
    return bridge_convert(torch, result, type);
}
