/* Follows a point on the ground in the autopilot's frame, where it seems to creep as that frame
 * drifts. Each sighting was placed by the pose at its exposure, so the camera's latency is not in
 * the loop that steers by it. */
#ifndef ALIGHT_GUIDE_FOLLOWER_H
#define ALIGHT_GUIDE_FOLLOWER_H

#include "base/vec.h"

#include <stdbool.h>

typedef struct {
    vec3 point_m; /* at time_s */
    vec2 creep_mps;
    double time_s;
    double variance_m2, covariance_m2ps, creep_variance_m2ps2; /* alike north and east */
    int strays;                                                /* refused in a row */
} follower;

follower follower_start(vec3 point_m, vec3 camera_m, double time_s);

/* A point that is only remembered counts for less than one that is `shown`. */
void follower_see(follower *f, vec3 point_m, vec3 camera_m, double time_s, bool shown);

vec3 follower_point_m(const follower *f, double time_s);

#endif
