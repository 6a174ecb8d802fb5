/* Pictures and boxes, turned clockwise by quarter turns. */
#ifndef ALIGHT_IMAGE_TURN_H
#define ALIGHT_IMAGE_TURN_H

#include <alight/alight.h>

/* Of the picture with no gap between its rows. */
static inline size_t image_packed_bytes(const alight_image *image)
{
    return (size_t)image->width_px * image->height_px * (image->format == ALIGHT_RGB8 ? 3 : 1);
}

/* By 1 to 3 turns, into storage for image_packed_bytes(). */
alight_image image_turn(const alight_image *image, int quarter_turns, uint8_t *storage);

/* From a picture of one size, through 0 to 3 turns, to the same at another size. */
alight_box box_carried(alight_box box, int width_px, int height_px, int quarter_turns,
                       int new_width_px, int new_height_px);

#endif
