/* Any rectangle of a picture, resized into a network's input. */
#ifndef ALIGHT_IMAGE_RESIZE_H
#define ALIGHT_IMAGE_RESIZE_H

#include <alight/alight.h>

typedef enum {
    RESIZE_BILINEAR, /* from four pixels however far it shrinks, as OpenCV's INTER_LINEAR */
    RESIZE_NEAREST,
    RESIZE_SMOOTH, /* bilinear, widened to average what it shrinks, as Pillow's BILINEAR */
    RESIZE_BICUBIC /* likewise, as Pillow's BICUBIC */
} resize_filter;

typedef enum { PLANES_FLOAT32, PLANES_FLOAT16, PLANES_UINT8, PLANES_INT8 } planes_type;

/* How levels of 0 to 255 become numbers. A grey picture fills all three channels. */
typedef struct {
    resize_filter filter;
    bool bgr;
    float mean[3], divisor[3]; /* (level - mean) / divisor, in the order of the channels written */
    uint8_t pad_level;         /* wherever there is no picture */
} resize_style;

/* Three channels. The integer types hold the level itself (less 128 if signed), so interleaved
 * PLANES_UINT8 is a packed ALIGHT_RGB8 picture. */
typedef struct {
    void *values;
    int width_px, height_px;
    planes_type type;
    bool interleaved; /* height, width, channel; else channel, height, width */
} planes;

typedef struct {
    int x_px, y_px, width_px, height_px;
} pixel_rect;

/* Working memory for one thread. Zero is an empty one; it grows, and is then reused. */
typedef struct {
    void *memory;
    size_t capacity;
} resizer;

void resizer_clear(resizer *work);

/* Writes all of out: `from` stretched over `to`, and padding elsewhere. `from` may leave the
 * picture and `to` may leave out; a negative width or height of `from` mirrors (x_px or y_px is
 * then its far edge). False if memory ran out. */
bool resize_into(resizer *work, const alight_image *image, alight_box from, pixel_rect to,
                 const resize_style *style, const planes *out);

#endif
