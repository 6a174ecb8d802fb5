/* Tape or paint on level ground. */
#ifndef ALIGHT_SIM_TARGETS_STROKES_H
#define ALIGHT_SIM_TARGETS_STROKES_H

#include "base/random.h"
#include "sim/scene/mesh.h"

typedef struct {
    sim_mesh *mesh;
    random_stream *random;
    double width_m, top_m;
    double ragged;    /* how far its edges stray, in widths */
    double picture_m; /* u and v run from 0 to 1 over a square this wide around the origin */
} stroke_pen;

void stroke_line(const stroke_pen *pen, vec2 from_m, vec2 to_m); /* and half a width beyond both */
void stroke_ring(const stroke_pen *pen, double radius_m);

#endif
