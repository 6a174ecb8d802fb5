/* One height from motion, a pad of known size and a network's guess. */
#ifndef ALIGHT_PERCEIVE_FUSION_H
#define ALIGHT_PERCEIVE_FUSION_H

#include "perceive/verdict.h"

typedef struct {
    estimate height_m;
    alight_source from;
    /* Its deviation as a share, if only measurements may vouch for it; 0 if there is none. */
    double measured_share;
} fused_height;

/* Any may be NAN. All are in proportion to the focal length, whose deviation is focal_share. */
fused_height fusion_height(estimate motion_m, estimate pad_m, estimate still_m, double focal_share);

#endif
