/* Warps and tints packed RGB pixels in one pass. */
#ifndef ALIGHT_TRAIN_TASKS_PAINT_H
#define ALIGHT_TRAIN_TASKS_PAINT_H

#include "base/random.h"
#include "base/vec.h"
#include "image/resize.h"

/* levels = matrix * levels + offset */
typedef struct {
    float matrix[3][3];
    float offset;
} tint;

/* How far a tint may go each way. */
typedef struct {
    double hue_deg;
    double saturation, contrast; /* as shares */
    double stops;                /* each halves or doubles the levels */
} tint_range;

extern const tint tint_none;
tint tint_draw(const tint_range *range, random_stream *random);

/* The canvas's point x, y shows the source's origin + x * across + y * down. Both count from their
 * picture's top left corner. */
typedef struct {
    vec2 origin, across, down;
} warp;

enum { PAINT_OVERRUN_BYTES = 8 }; /* that must be readable after a source's last pixel */

/* Fills `area`, which lies inside the canvas, bilinearly. Past the source, its edge repeats. */
void paint(const alight_image *source, const warp *from, const tint *colour, pixel_rect area,
           const planes *canvas);

#endif
