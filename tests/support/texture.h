/* The grey level of traced rays: texture, sunlight and sensor noise.
 *
 * The texture is value noise with the same strength in every octave, as natural ground roughly has,
 * hashed from the position so that it never repeats. An octave fades out as its cells shrink from 3
 * pixels to 1.5, so nothing aliases at any range. */
#ifndef ALIGHT_SUPPORT_TEXTURE_H
#define ALIGHT_SUPPORT_TEXTURE_H

#include "tile.h"
#include <stdint.h>

typedef struct {
    uint32_t seed, ripple_seed, noise_seed;
    float pixel_rad;
    float coarsest_m; /* larger cells fade out, which keeps the picture inside its grey range */
    float gain, noise_grey;
} texture_settings;

void texture_shade(const tile *rays, const texture_settings *settings, uint8_t grey[TILE_RAYS]);

#endif
