/* Measures relief from two pictures whose motion is known. */
#ifndef ALIGHT_MOTION_PARALLAX_H
#define ALIGHT_MOTION_PARALLAX_H

#include "image/pyramid.h"
#include "motion/correlate.h"
#include "motion/sweep.h"
#include "motion/two_view.h"

typedef struct {
    sweep_memory sweep;
    window_sums sums;
    float mesh_x_px[RELIEF_MAX_CELLS], mesh_y_px[RELIEF_MAX_CELLS];
    float shift_x_px[RELIEF_MAX_CELLS], shift_y_px[RELIEF_MAX_CELLS];
    float rises[RELIEF_MAX_CELLS], smoothed[RELIEF_MAX_CELLS], weights[RELIEF_MAX_CELLS];
    uint8_t new_pixels[GREY_MAX_PIXELS], old_pixels[GREY_MAX_PIXELS];
} parallax_memory;

typedef struct {
    const pyramid *old_detail, *new_detail;
    const lens *optics;
    const two_view *view;
    const vec3 *points; /* known ones, in the new camera: they set the range that is searched */
    int point_count;
} parallax_task;

/* Returns the new picture's detail on the cells' grid, which stays in memory until the next call.
 */
grey parallax_measure(const parallax_task *task, parallax_memory *memory, relief *out);

#endif
