/* The motion from the key to the frame just followed, in the chain's unit of length. */
#ifndef ALIGHT_MOTION_KEY_PAIR_H
#define ALIGHT_MOTION_KEY_PAIR_H

#include "motion/odometry.h"

typedef struct {
    two_view view;
    shape_sigma shape;
    key_link link;
    int count;
    vec3 points[MAX_POINT_PAIRS]; /* in the new camera */
} key_pair;

/* By parallax, with what the map and telemetry add to it. */
bool key_pair_solve(odometry *o, const alight_pose *pose, key_pair *out);

/* By the map's depths, into o->key_from_now. Where too few of the followed points have one, the
 * main plane may stand in. */
bool key_pair_locate(odometry *o, bool measured_only);

#endif
