/* Resampling a picture. */
#ifndef ALIGHT_IMAGE_WARP_H
#define ALIGHT_IMAGE_WARP_H

#include "image/grey.h"

/* A grid of source positions, in pixels of the source's level 0. Node (i, j) is the corner shared
 * by output pixels MESH_PITCH_PX * i - 1 and MESH_PITCH_PX * i, and likewise for j. */
enum { MESH_PITCH_PX = 4 };

typedef struct {
    const float *x_px, *y_px;
    int columns, rows;
} mesh;

/* Bilinear samples at count (at most GREY_MAX_SIDE_PX) places. Outside, the edge repeats. */
void warp_sample(grey source, const float *x_px, const float *y_px, int count, uint8_t *out);

/* Resamples pyramid level 0 or 1 through the mesh, into storage, at the same level. */
grey warp_by_mesh(grey source, int level, mesh positions, uint8_t *storage);

#endif
