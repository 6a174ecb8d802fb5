/* Grey pictures at the size that measurement works on. */
#ifndef ALIGHT_IMAGE_GREY_H
#define ALIGHT_IMAGE_GREY_H

#include <alight/alight.h>

/* Enough for 960x540 and 800x600. The side follows from the widest aspect ratio, 4 to 1. */
enum { GREY_MAX_PIXELS = 540000, GREY_MAX_SIDE_PX = 1536 };

typedef struct {
    uint8_t *pixels; /* rows follow each other without a gap */
    int width_px, height_px;
} grey;

static inline uint8_t *grey_row(grey image, int y_px)
{
    return image.pixels + (ptrdiff_t)y_px * image.width_px;
}

/* Averages blocks of factor by factor pixels into storage, dropping what is left over. */
grey grey_shrink(const alight_image *image, int factor, uint8_t *storage);

#endif
