#include "texture.h"
#include "dice.h"
#include "scene.h"
#include <stdbool.h>

static const float MEAN_GREY[COVER_COUNT] = {
    [COVER_SKY] = 215,        [COVER_GROUND] = 125,       [COVER_HOUSE] = 150,
    [COVER_BOX] = 160,        [COVER_OVERHANG] = 150,     [COVER_TREE] = 95,
    [COVER_STILL_WATER] = 80, [COVER_RIPPLING_WATER] = 85};
/* The peak of one octave, as a share of the mean. */
static const float CONTRAST[COVER_COUNT] = {
    [COVER_GROUND] = 0.17F,   [COVER_HOUSE] = 0.13F, [COVER_BOX] = 0.13F,
    [COVER_OVERHANG] = 0.13F, [COVER_TREE] = 0.22F,  [COVER_RIPPLING_WATER] = 0.15F};

/* Where each ray lands in its surface's texture. */
typedef struct {
    float u_m[TILE_RAYS], v_m[TILE_RAYS], px_per_m[TILE_RAYS];
    uint32_t seed[TILE_RAYS];
} patch;

static inline float clamp(float value, float low, float high)
{
    value = value > low ? value : low;
    return value < high ? value : high;
}

TILE_LOOP static void unwrap(const tile *restrict rays, texture_settings settings,
                             patch *restrict out)
{
    for (int i = 0; i < TILE_RAYS; i++) {
        const float range_m = rays->range_m[i];
        const float x = (float)rays->origin_m.x + range_m * rays->ray.x[i];
        const float y = (float)rays->origin_m.y + range_m * rays->ray.y[i];
        const float z = (float)rays->origin_m.z + range_m * rays->ray.z[i];
        const float nx = rays->normal.x[i];
        const float ny = rays->normal.y[i];
        const float nz = rays->normal.z[i];
        /* Tips a face level about its strike line, which keeps lengths. Crowns are painted from
         * above. */
        const float tip = rays->cover[i] == COVER_TREE ? 0 : (nx * x + ny * y) / (1.001F - nz) - z;
        out->u_m[i] = x - nx * tip;
        out->v_m[i] = y - ny * tip;
        const float facing = -(nx * rays->ray.x[i] + ny * rays->ray.y[i] + nz * rays->ray.z[i]);
        out->px_per_m[i] = clamp(facing, 0.02F, 1) / (range_m * settings.pixel_rad);
        out->seed[i] = rays->cover[i] == COVER_RIPPLING_WATER
                           ? settings.ripple_seed
                           : settings.seed + 0x3c6ef372U * (uint32_t)rays->cover[i];
    }
}

/* -1 to 1 */
static inline float corner(uint32_t key)
{
    return (float)(int32_t)dice_mix(key) * 0x1p-31F;
}

static inline float ease(float from, float to, float share)
{
    return from + (to - from) * (share * share * (3 - 2 * share));
}

/* Cells are 2^octave metres wide, on a lattice turned differently for each octave. */
TILE_LOOP static void add_octave(const patch *restrict at, int octave, float strength,
                                 float *restrict sum)
{
    const uint32_t u_step = 0x9e3779b1U;
    const uint32_t v_step = 0x85ebca77U;
    const uint32_t octave_seed = dice_mix((uint32_t)octave);
    const float cell_m = ldexpf(1, octave);
    const float along = cosf(2.4F * (float)octave) / cell_m;
    const float across = sinf(2.4F * (float)octave) / cell_m;
    for (int i = 0; i < TILE_RAYS; i++) {
        const float u = along * at->u_m[i] + across * at->v_m[i];
        const float v = along * at->v_m[i] - across * at->u_m[i];
        const float u_floor = floorf(u);
        const float v_floor = floorf(v);
        const uint32_t key = (uint32_t)(int32_t)u_floor * u_step +
                             (uint32_t)(int32_t)v_floor * v_step + at->seed[i] + octave_seed;
        const float near = ease(corner(key), corner(key + u_step), u - u_floor);
        const float far = ease(corner(key + v_step), corner(key + v_step + u_step), u - u_floor);
        const float resolved = clamp(at->px_per_m[i] * (cell_m / 1.5F) - 1, 0, 1);
        sum[i] += strength * resolved * ease(near, far, v - v_floor);
    }
}

TILE_LOOP static bool resolves(const patch *at, float cell_m)
{
    int any = 0;
    for (int i = 0; i < TILE_RAYS; i++)
        any |= at->px_per_m[i] * cell_m > 1.5F;
    return any;
}

TILE_LOOP static void expose(const tile *restrict rays, const float *restrict pattern,
                             texture_settings settings, uint8_t *restrict grey)
{
    for (int i = 0; i < TILE_RAYS; i++) {
        const float sun =
            0.35F * rays->normal.x[i] + 0.25F * rays->normal.y[i] - 0.9F * rays->normal.z[i];
        const float light = 0.55F + 0.5F * clamp(sun, 0, 1);
        const float albedo =
            MEAN_GREY[rays->cover[i]] * (1 + CONTRAST[rays->cover[i]] * pattern[i]);
        /* The sum of four random bytes is close to normal, with mean 510 and deviation 147.8. */
        const uint32_t bits = dice_mix(settings.noise_seed + (uint32_t)i);
        const int bytes =
            (int)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24));
        const float noise = (float)(bytes - 510) * (settings.noise_grey / 147.8F);
        grey[i] = (uint8_t)(int)clamp(settings.gain * light * albedo + noise + 0.5F, 0, 255);
    }
}

void texture_shade(const tile *rays, const texture_settings *settings, uint8_t grey[TILE_RAYS])
{
    enum { FINEST_OCTAVE = -12 };
    patch at;
    float pattern[TILE_RAYS] = {0};
    unwrap(rays, *settings, &at);
    const float top = log2f(settings->coarsest_m);
    for (int octave = (int)floorf(top); octave >= FINEST_OCTAVE && resolves(&at, ldexpf(1, octave));
         octave--)
        add_octave(&at, octave, clamp(top - (float)octave, 0, 1), pattern);
    expose(rays, pattern, *settings, grey);
}
