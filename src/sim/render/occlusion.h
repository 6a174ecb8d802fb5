/* How much of the sky each point sees. It changes slowly, so it is traced on a coarse grid of
 * pixels and interpolated without crossing steps in depth. */
#ifndef ALIGHT_SIM_RENDER_OCCLUSION_H
#define ALIGHT_SIM_RENDER_OCCLUSION_H

#include "sim/render/view.h"

enum { TILE_PX = 4 }; /* a packet is a square of pixels; the grid's points are its corners */

/* Zero is an empty one. */
typedef struct {
    int columns, rows;
    float *distance_m, *traced, *openness;
} occlusion_grid;

void occlusion_trace(occlusion_grid *grid, const sim_scene *scene, const camera_view *view,
                     bool indoors);
void occlusion_clear(occlusion_grid *grid);

/* For the tile whose top left pixel is (column, row) * TILE_PX. */
void occlusion_in_tile(const occlusion_grid *grid, int column, int row,
                       const float distance_m[LANES], float openness[LANES]);

#endif
