#include "sim/worlds/grain.h"
#include "base/simd.h"
#include "sim/scene/noise.h"

/* Each octave's lattice is turned by a further golden angle, so that none line up. */
static const float turn_cos[OCTAVES] = {0.921F,  -0.942F, 0.469F,  0.251F,  -0.839F, 0.986F,
                                        -0.615F, -0.079F, 0.732F,  -1.000F, 0.743F,  -0.096F,
                                        -0.602F, 0.983F,  -0.848F, 0.268F};
static const float turn_sin[OCTAVES] = {0.389F,  0.335F,  -0.883F, 0.968F,  -0.544F, -0.165F,
                                        0.788F,  -0.997F, 0.682F,  -0.008F, -0.669F, 0.995F,
                                        -0.799F, 0.182F,  0.530F,  -0.964F};
static const float cells_per_m[OCTAVES] = {
    1 / 256.0F, 1 / 128.0F, 1 / 64.0F, 1 / 32.0F, 1 / 16.0F, 1 / 8.0F, 1 / 4.0F, 1 / 2.0F,
    1,          2,          4,         8,         16,        32,       64,       128};

static inline uint32_t scramble(uint32_t bits)
{
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
    return bits ^ (bits >> 13);
}

/* Interpolates one ten-bit field of a cell's four corner hashes. */
static inline float blend(const uint32_t corner[4], int field, float across, float along)
{
    const int shift = 10 * field;
    const float a = (float)(int)((corner[0] >> shift) & 1023U);
    const float b = (float)(int)((corner[1] >> shift) & 1023U);
    const float c = (float)(int)((corner[2] >> shift) & 1023U);
    const float d = (float)(int)((corner[3] >> shift) & 1023U);
    const float near = a + (b - a) * across, far = c + (d - c) * across;
    return near + (far - near) * along - 511.5F;
}

/* Value noise, with one octave in each lane of a vector. */
ALIGHT_VECTORISED void grain_sample(float x_m, float y_m, float pixel_m, uint32_t seed, grain *out)
{
    const uint32_t step_x = 0x8da6b343U, step_y = 0xd8163841U;
    const float reach_m = 1e6F; /* keeps the finest lattice inside an int */
    x_m = clamp_float(x_m, -reach_m, reach_m) + 97.3F;
    y_m = clamp_float(y_m, -reach_m, reach_m) - 61.7F;
    float value[GRAIN_FIELDS][OCTAVES];
    for (int i = 0; i < OCTAVES; i++) {
        const float x = (x_m * turn_cos[i] + y_m * turn_sin[i]) * cells_per_m[i];
        const float y = (y_m * turn_cos[i] - x_m * turn_sin[i]) * cells_per_m[i];
        const int column = floor_int(x), row = floor_int(y);
        const float dx = x - (float)column, dy = y - (float)row;
        const float across = dx * dx * (3 - 2 * dx), along = dy * dy * (3 - 2 * dy);
        const uint32_t base = (uint32_t)column * step_x + (uint32_t)row * step_y +
                              (seed * OCTAVES + (uint32_t)i) * 0x9e3779b1U;
        const uint32_t corner[4] = {scramble(base), scramble(base + step_x),
                                    scramble(base + step_y), scramble(base + step_x + step_y)};
        const float gain = clamp_float(1.6F - 1.3F * pixel_m * cells_per_m[i], 0, 1) / 511.5F;
        value[0][i] = gain * blend(corner, 0, across, along);
        value[1][i] = gain * blend(corner, 1, across, along);
        value[2][i] = gain * blend(corner, 2, across, along);
    }
    for (int field = 0; field < GRAIN_FIELDS; field++) {
        float sum = 0;
        out->from[field][OCTAVES] = 0;
#pragma GCC unroll 16
        for (int i = OCTAVES - 1; i >= 0; i--) {
            sum += value[field][i];
            out->from[field][i] = sum;
        }
    }
}
