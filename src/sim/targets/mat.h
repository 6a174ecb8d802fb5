/* A flat thing with a picture on it, draped over the ground. */
#ifndef ALIGHT_SIM_TARGETS_MAT_H
#define ALIGHT_SIM_TARGETS_MAT_H

#include "sim/targets/spot.h"

typedef struct {
    double size_m; /* across */
    bool round;
    double longer;    /* along y than size_m, as a share of it: 0.41 for a sheet of paper */
    double top_m;     /* above the ground; it has a dark edge down to there */
    double wrinkle_m; /* the height of its folds, which vanish at the centre */
    int material;     /* u and v run from 0 to 1, with the picture's top toward the spot's y */
    uint32_t seed;
} mat_shape;

/* A labelled object whose centre is this far over the spot. */
int mat_object(sim_scene *scene, object_label label, target_spot spot, double up_m);

void mat_lay(sim_scene *scene, mat_shape shape, target_spot spot, int object);

#endif
