/* Measures relief from two pictures whose motion is known. */
#ifndef ALIGHT_MOTION_PARALLAX_H
#define ALIGHT_MOTION_PARALLAX_H

#include "image/pyramid.h"
#include "motion/correlate.h"
#include "motion/sweep.h"
#include "motion/two_view.h"

enum { REFINEMENTS = 3 };

typedef struct {
    const pyramid *old_detail, *new_detail;
    lens optics;
    two_view view;
    const vec3 *points; /* known ones, in the new camera: they set the range that is searched */
    int point_count;
} parallax_task;

typedef struct {
    parallax_task task;
    vec3 points[MAX_POINT_PAIRS];
    relief *out;
    sweep_task search;
    grey new_image; /* the new picture's detail on the cells' grid */
    sweep_memory sweep;
    window_sums sums;
    float mesh_x_px[RELIEF_MAX_CELLS], mesh_y_px[RELIEF_MAX_CELLS];
    float shift_x_px[RELIEF_MAX_CELLS], shift_y_px[RELIEF_MAX_CELLS];
    float rises[RELIEF_MAX_CELLS], smoothed[RELIEF_MAX_CELLS], weights[RELIEF_MAX_CELLS];
    uint8_t new_pixels[GREY_MAX_PIXELS], old_pixels[GREY_MAX_PIXELS];
} parallax_memory;

/* Copies the task and its points, and borrows its pictures. */
void parallax_start(parallax_memory *memory, const parallax_task *task, relief *out);

/* Warps the pictures onto the main plane, and starts the search. Sweep it into the rises next. */
void parallax_align(parallax_memory *memory);

/* Each of REFINEMENTS passes in turn. The last completes the relief. */
void parallax_refine(parallax_memory *memory, int pass);

#endif
