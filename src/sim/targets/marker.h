/* H pads as people make and buy them, and the same things with another sign in place of the H. */
#ifndef ALIGHT_SIM_TARGETS_MARKER_H
#define ALIGHT_SIM_TARGETS_MARKER_H

#include "base/random.h"
#include "sim/targets/spot.h"

typedef enum {
    MARKER_PAPER,
    MARKER_ROUND_MAT,
    MARKER_SQUARE_MAT,
    MARKER_BOARD,
    MARKER_HELIPAD,
    MARKER_TAPE, /* this and the next are bare strokes, between which the ground shows */
    MARKER_PAINT,
    MARKER_KINDS
} marker_kind;

typedef struct {
    marker_kind kind;
    double size_m; /* its longer side */
    bool is_pad;   /* otherwise it is clutter */
    int side_px;   /* of its picture: a power of two */
} marker_look;

/* A kind, and a size in which it is made. Some kind must be made between these sizes. */
marker_look marker_random(random_stream *random, double least_m, double most_m);

/* Returns the object, whose label's centre is the sign's. It reaches 0.71 sizes from there. */
int marker_add(sim_scene *scene, const marker_look *look, random_stream *random, target_spot spot);

#endif
