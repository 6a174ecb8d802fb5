/* Patterns for painters. Each is averaged over a pixel of pixel_m, so none of them aliases.
 * They multiply by reciprocals, which the compiler folds or shares. */
#ifndef ALIGHT_SIM_WORLDS_BRUSH_H
#define ALIGHT_SIM_WORLDS_BRUSH_H

#include "base/simd.h"
#include "sim/scene/noise.h"
#include "sim/worlds/grain.h"
#include <math.h>

static inline float fraction(float value)
{
    return value - (float)floor_int(value);
}

/* A pixel's width, kept to what the patterns can divide by and count in. */
static inline float brush_width_m(float pixel_m)
{
    return clamp_float(pixel_m, 1e-4F, 1e3F);
}

/* From 0 at one value to 1 at the other, smoothly. */
static inline float ramp(float value, float zero_at, float one_at)
{
    const float t = clamp_float((value - zero_at) * (1 / (one_at - zero_at)), 0, 1);
    return t * t * (3 - 2 * t);
}

/* The share of a pixel that is inside an edge, given how far outside its centre is. */
static inline float inside(float outside_m, float pixel_m)
{
    return clamp_float(0.5F - outside_m * (1 / pixel_m), 0, 1);
}

static inline float line(float offset_m, float width_m, float pixel_m)
{
    return inside(offset_m - width_m / 2, pixel_m) - inside(offset_m + width_m / 2, pixel_m);
}

/* 1 while a detail of this size can be seen, falling to 0 as pixels outgrow it. */
static inline float visible(float size_m, float pixel_m)
{
    return clamp_float(1.5F - pixel_m * (2 / size_m), 0, 1);
}

/* Bars that start at each multiple of the period. */
static inline float bars(float at_m, float period_m, float width_m, float pixel_m)
{
    const float per_m = 1 / period_m, duty = width_m * per_m, span = pixel_m * per_m;
    const float from = fraction(at_m * per_m - span / 2), to = from + span;
    const float covered =
        (float)floor_int(to) * duty + min_float(fraction(to), duty) - min_float(from, duty);
    return duty + (covered / span - duty) * visible(period_m, pixel_m);
}

/* Nearly sin(2 pi turns). */
static inline float sway(float turns)
{
    const float t = 1 - 2 * fraction(turns);
    return 4 * t * (1 - fabsf(t));
}

static inline float waves(float at_m, float period_m, float pixel_m)
{
    return sway(at_m * (1 / period_m)) * visible(period_m, pixel_m);
}

/* Scattered discs, at most one in each square of spacing_m, in this share of the squares. */
static inline float specks(float x_m, float y_m, float spacing_m, float share, float pixel_m,
                           uint32_t seed)
{
    const float seen = visible(spacing_m, pixel_m);
    const float x = (0.8F * x_m + 0.6F * y_m) * (1 / spacing_m);
    const float y = (0.8F * y_m - 0.6F * x_m) * (1 / spacing_m);
    const uint32_t bits = hash_cell(floor_int(x), floor_int(y), seed);
    const float shown = hash_share(bits, 0) < share ? seen : 0;
    const float size = hash_share(bits, 1), radius = 0.07F + 0.25F * size * size;
    const float dx = fraction(x) - radius - (1 - 2 * radius) * hash_share(bits, 2);
    const float dy = fraction(y) - radius - (1 - 2 * radius) * hash_share(bits, 3);
    return shown * line(sqrtf(dx * dx + dy * dy) * spacing_m, 2 * radius * spacing_m, pixel_m);
}

/* Courses of bricks, tiles or boards. */
typedef struct {
    float length_m, height_m, joint_m;
    float stagger; /* of each course against the last, in lengths */
} bond;

typedef struct {
    float joint;     /* the share of the pixel that is joint */
    float tone, hue; /* of this piece, from -0.5 to 0.5 */
} piece;

static inline piece lay(bond courses, float along_m, float up_m, float pixel_m, uint32_t seed)
{
    const int row = floor_int(up_m / courses.height_m);
    along_m += (float)row * courses.stagger * courses.length_m;
    const uint32_t bits = hash_cell(floor_int(along_m / courses.length_m), row, seed);
    const float seen = visible(courses.length_m + courses.height_m, pixel_m);
    const float bed = bars(up_m, courses.height_m, courses.joint_m, pixel_m);
    const float end = bars(along_m, courses.length_m, courses.joint_m, pixel_m);
    return (piece){bed + end - bed * end, seen * (hash_share(bits, 0) - 0.5F),
                   seen * (hash_share(bits, 1) - 0.5F)};
}

#endif
