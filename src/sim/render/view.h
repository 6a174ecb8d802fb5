/* The rays of a moving camera with a lens and a rolling shutter, and the way back to pixels. */
#ifndef ALIGHT_SIM_RENDER_VIEW_H
#define ALIGHT_SIM_RENDER_VIEW_H

#include "sim/render/hits.h"
#include "sim/render/shot.h"

/* The lens is inverted at the corners of cells this wide, and interpolated between them. */
enum { VIEW_CELL_PX = 8 };

/* Zero is an empty one. */
typedef struct {
    sim_shot shot;
    int columns, rows;
    float (*ideal)[2]; /* at pixel (column, row) * VIEW_CELL_PX */
} camera_view;

/* Fails if the lens has no ray for some pixel. */
alight_status view_aim(camera_view *view, const sim_shot *shot, alight_error *error);
void view_clear(camera_view *view);

/* Positions may lie up to half a cell outside the picture. sample_px is each sample's width. */
void view_rays(const camera_view *view, const float x_px[LANES], const float y_px[LANES],
               float sample_px, ray_packet *rays);

/* The pose while a row is exposed. */
rigid shot_pose_at_row(const sim_shot *shot, double row_px);

/* Where a point shows. NAN if it is behind the camera or outside the lens's field. */
vec2 shot_project(const sim_shot *shot, vec3 point);

#endif
