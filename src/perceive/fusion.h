/* One height from motion, a pad of known size, the caller and a network's guess. */
#ifndef ALIGHT_PERCEIVE_FUSION_H
#define ALIGHT_PERCEIVE_FUSION_H

#include "perceive/verdict.h"

typedef struct {
    estimate height_m;
    alight_source from;
    /* Its deviation as a share, if only measurements may vouch for it; 0 if there is none. */
    double measured_share;
} fused_height;

/* Any may be NAN. */
typedef struct {
    estimate motion_m, pad_m, given_m, still_m;
    estimate carried_m; /* stands in where there is no measurement, or a coarse one */
} height_sources;

/* Heights from pictures are in proportion to the focal length, whose deviation is focal_share. */
fused_height fusion_height(const height_sources *sources, double focal_share);

#endif
