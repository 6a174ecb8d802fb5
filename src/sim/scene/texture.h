/* Mip-mapped images of albedo and a fourth channel, alpha: relief, opacity or a mask. u runs along
 * a row and v from the first row to the last. Sides are powers of two, up to 4096. */
#ifndef ALIGHT_SIM_SCENE_TEXTURE_H
#define ALIGHT_SIM_SCENE_TEXTURE_H

#include "sim/scene/colour.h"
#include <alight/alight.h>

enum { TEXTURE_MAX_SIDE = 4096, TEXTURE_MAX_LEVELS = 13 };

typedef struct {
    rgb colour; /* 0 to 1 */
    float alpha;
} texel;

/* Texels are red, green, blue and alpha from the low byte up, colours as their square roots. A row
 * has width + 1 of them, the last repeating the first. */
typedef struct {
    int width, height;
    uint32_t *texels;
} texture_level;

typedef struct {
    texture_level levels[TEXTURE_MAX_LEVELS];
    int level_count;
    texel mean;
} sim_texture;

/* Calls paint at each texel's centre, with u and v from 0 to 1. */
typedef texel texture_painter(float u, float v, const void *context);
sim_texture *texture_paint(int width, int height, texture_painter *paint, const void *context);

/* From sRGB pixels of any size, resampled to sides of at most max_side. channels is 1, 3 or 4;
 * without a fourth, alpha is the brightness. */
sim_texture *texture_from_srgb(const uint8_t *pixels, int width, int height, size_t stride_bytes,
                               int channels, int max_side);

/* From a JPEG, PNG or TIFF file; NULL on failure. */
sim_texture *texture_load(const char *path, int max_side, alight_error *error);

/* For painters. u, v and the sample's width are in repeats of the image. */
texel texture_sample(const sim_texture *texture, float u, float v, float footprint);

void texture_free(sim_texture *texture); /* accepts NULL */

/* Textures that outlive a world, so that each is painted once in a run. Safe across threads. */
typedef struct texture_store texture_store;
typedef sim_texture *texture_maker(int variant);

texture_store *texture_store_new(void);
void texture_store_free(texture_store *store);

/* make(variant), made on first use and kept. Variants must be few, or memory grows with the run. */
const sim_texture *texture_store_get(texture_store *store, texture_maker *make, int variant);

#endif
