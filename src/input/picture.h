/* Decoded pixels, in buffers that are kept from one frame to the next. */
#ifndef ALIGHT_INPUT_PICTURE_H
#define ALIGHT_INPUT_PICTURE_H

#include "input/files.h"

enum { PICTURE_MAX_MEGAPIXELS = 160, PICTURE_MAX_COLOUR_SIDE_PX = 2048 };

/* Zero is an empty one. */
typedef struct {
    uint8_t *bytes;
    size_t capacity;
    alight_image image;
} pixel_buffer;

typedef struct {
    pixel_buffer grey, colour;
    pixel_buffer scratch;
    bool full_size;  /* set by the caller: colour is not shrunk */
    bool no_grey;    /* likewise: only colour is wanted, and grey may be left empty */
    int middle_px;   /* likewise: if not 0, all but a square of this side may be cut off evenly */
    int min_side_px; /* likewise, for a cut-out; 0 is ALIGHT_MIN_SIDE_PX */
} picture;

/* Refuses sizes outside the limits, before anything is allocated for them. */
alight_status picture_check_size(int64_t width_px, int64_t height_px, alight_error *error);
alight_status picture_admit(const picture *out, int64_t width_px, int64_t height_px,
                            alight_error *error); /* with its own least side */

/* The whole factor that brings a picture down to the size of its colour copy. */
int picture_colour_factor(int width_px, int height_px);

/* Sets buffer->image to packed rows of this shape and returns their bytes, which are undefined. */
uint8_t *pixel_buffer_shape(pixel_buffer *buffer, int width_px, int height_px,
                            alight_pixel_format format);

/* Room for 16-bit samples; pixel_buffer_narrow then makes them the 8-bit image. */
uint16_t *pixel_buffer_shape_16(pixel_buffer *buffer, int width_px, int height_px,
                                alight_pixel_format format);
void pixel_buffer_narrow(pixel_buffer *buffer);

static inline void pixel_buffer_swap(pixel_buffer *a, pixel_buffer *b)
{
    const pixel_buffer spare = *a;
    *a = *b;
    *b = spare;
}

/* Makes the grey image, and the colour one if wanted, from the whole picture in scratch. */
void picture_from_scratch(picture *out, bool want_colour);

/* Turns *image clockwise into buffer, which must not hold it, and points *image there. */
void picture_turn(alight_image *image, int quarter_turns, pixel_buffer *buffer);

void picture_clear(picture *pixels);

#endif
