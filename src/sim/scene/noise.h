/* Smooth random fields: the same arguments always give the same value. */
#ifndef ALIGHT_SIM_SCENE_NOISE_H
#define ALIGHT_SIM_SCENE_NOISE_H

#include "base/random.h"

/* Rounds down in a way that vectorises everywhere. */
static inline int floor_int(float value)
{
    const int whole = (int)value;
    return whole - (value < (float)whole);
}

static inline float noise_corner(uint32_t x, uint32_t y, uint32_t seed)
{
    return (float)(int)(random_hash(x, y, seed) >> 8) * 0x1p-23F - 1.0F;
}

/* Value noise from -1 to 1, with features one unit wide. It repeats every `period` units, which is
 * a power of two, or never if that is 0. */
static inline float noise_value(float x, float y, uint32_t period, uint32_t seed)
{
    const int column = floor_int(x), row = floor_int(y);
    const float s = x - (float)column, t = y - (float)row;
    const float across = s * s * (3 - 2 * s), up = t * t * (3 - 2 * t);
    const uint32_t wrap = period - 1, x0 = (uint32_t)column & wrap, x1 = (x0 + 1) & wrap;
    const uint32_t y0 = (uint32_t)row & wrap, y1 = (y0 + 1) & wrap;
    const float a = noise_corner(x0, y0, seed), b = noise_corner(x1, y0, seed);
    const float c = noise_corner(x0, y1, seed), d = noise_corner(x1, y1, seed);
    const float low = a + (b - a) * across, high = c + (d - c) * across;
    return low + (high - low) * up;
}

/* Octaves of it, each half as wide and `gain` times as strong. Within -1 to 1, mostly within 0.5.
 */
static inline float noise_fractal(float x, float y, int octaves, float gain, uint32_t period,
                                  uint32_t seed)
{
    float sum = 0, total = 0, weight = 1;
    for (int octave = 0; octave < octaves; octave++) {
        sum += weight * noise_value(x, y, period << octave, seed + (uint32_t)octave);
        total += weight;
        weight *= gain;
        x = 2 * x + 0.37F;
        y = 2 * y + 0.61F;
    }
    return sum / total;
}

#endif
