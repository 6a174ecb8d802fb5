/* A picture's detail at four scales.
 *
 * Each level is band-passed and softly limited, around DETAIL_ZERO. Matching on it ignores exposure
 * and vignetting, and a strong edge does not drown the faint grass beside it. */
#ifndef ALIGHT_IMAGE_PYRAMID_H
#define ALIGHT_IMAGE_PYRAMID_H

#include "base/vec.h"
#include "image/grey.h"

enum { PYRAMID_LEVELS = 4, DETAIL_ZERO = 128, PYRAMID_BYTES = GREY_MAX_PIXELS / 3 * 4 };

typedef struct {
    grey levels[PYRAMID_LEVELS]; /* each half the size of the one before; they point into storage */
    uint8_t storage[PYRAMID_BYTES];
} pyramid;

/* Level 0 is the image shrunk by factor. scratch holds PYRAMID_BYTES. */
void pyramid_build(pyramid *detail, const alight_image *image, int factor, uint8_t *scratch);

/* Where a pixel of one level is, `levels` coarser; negative for finer. */
static inline vec2 pyramid_rescale(vec2 pixel, int levels)
{
    const double factor = levels >= 0 ? 1.0 / (1 << levels) : (double)(1 << -levels);
    return (vec2){(pixel.x + 0.5) * factor - 0.5, (pixel.y + 0.5) * factor - 0.5};
}

#endif
