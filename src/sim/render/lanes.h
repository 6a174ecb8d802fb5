/* Rays are traced and shaded sixteen at a time. Each quantity is an array of lanes, and a loop over
 * the lanes compiles to a few vector instructions. */
#ifndef ALIGHT_SIM_RENDER_LANES_H
#define ALIGHT_SIM_RENDER_LANES_H

#include "base/simd.h"
#include "base/vec.h"
#include "sim/scene/colour.h"

#include <stdbool.h>
#include <string.h>

enum { LANES = 16 };

/* Unrolled first, such a short loop would not be vectorised. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop unroll(disable)")
#else
#define INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif
#define EACH_LANE                                                                                  \
    INDEPENDENT                                                                                    \
    for (int i = 0; i < LANES; i++)

/* A vector or a colour. */
typedef struct {
    float x, y, z;
} float3;

typedef struct {
    _Alignas(64) float x[LANES];
    float y[LANES], z[LANES];
} lanes3;

static inline float3 lane(const lanes3 *lanes, int i)
{
    return (float3){lanes->x[i], lanes->y[i], lanes->z[i]};
}

static inline void set_lane(lanes3 *lanes, int i, float3 value)
{
    lanes->x[i] = value.x;
    lanes->y[i] = value.y;
    lanes->z[i] = value.z;
}

static inline float3 f3_all(float value)
{
    return (float3){value, value, value};
}

static inline float3 f3_from_vec3(vec3 a)
{
    return (float3){(float)a.x, (float)a.y, (float)a.z};
}

static inline vec3 vec3_from_f3(float3 a)
{
    return (vec3){a.x, a.y, a.z};
}

static inline float3 f3_from_rgb(rgb a)
{
    return (float3){a.r, a.g, a.b};
}

static inline float3 f3_mul(float3 a, float3 b)
{
    return (float3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline float3 f3_scale(float3 a, float factor)
{
    return f3_mul(a, f3_all(factor));
}

static inline float3 f3_add(float3 a, float3 b)
{
    return (float3){a.x + b.x, a.y + b.y, a.z + b.z};
}

/* a + b * factor */
static inline float3 f3_step(float3 a, float3 b, float factor)
{
    return f3_add(a, f3_scale(b, factor));
}

static inline float mix(float a, float b, float share_of_b)
{
    return a + (b - a) * share_of_b;
}

static inline float3 f3_mix(float3 a, float3 b, float share_of_b)
{
    return (float3){mix(a.x, b.x, share_of_b), mix(a.y, b.y, share_of_b),
                    mix(a.z, b.z, share_of_b)};
}

static inline float3 f3_clamp(float3 a, float low, float high)
{
    return (float3){clamp_float(a.x, low, high), clamp_float(a.y, low, high),
                    clamp_float(a.z, low, high)};
}

static inline float3 f3_choose(bool first, float3 a, float3 b)
{
    return (float3){first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

static inline float f3_dot(float3 a, float3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float3 f3_cross(float3 a, float3 b)
{
    return (float3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* 0 stays 0. */
static inline float3 f3_unit(float3 a)
{
    return f3_scale(a, 1 / sqrtf(f3_dot(a, a) + 1e-36F));
}

/* 0 up to 0, 1 from 1 on, and smooth between. */
static inline float ease(float value)
{
    const float t = clamp_float(value, 0, 1);
    return t * t * (3 - 2 * t);
}

/* Good to 0.09: a float's bits are nearly its logarithm. */
static inline float rough_log2(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (float)bits * 0x1p-23F - 127;
}

/* LANES if there is none. */
static inline int first_positive(const float values[LANES])
{
    int first = LANES;
    EACH_LANE
        first = min_int(first, values[i] > 0 ? i : LANES);
    return first;
}

static inline bool any_positive(const float values[LANES])
{
    int count = 0;
    EACH_LANE
        count += values[i] > 0;
    return count > 0;
}

#endif
