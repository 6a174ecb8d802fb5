/* Flies the guide with the simulator's vehicle and sketched perception. */
#ifndef ALIGHT_TESTS_GUIDE_LOOP_H
#define ALIGHT_TESTS_GUIDE_LOOP_H

#include "sketch.h"
#include <alight/guide.h>

/* Velocity controllers differ, and the guide must suit them all. */
typedef enum {
    AUTOPILOT_PLAIN,
    AUTOPILOT_SLUGGISH, /* smooths its orders, as a limit on jerk does */
    AUTOPILOT_LOOSE,    /* holds a velocity and no place */
    AUTOPILOTS
} loop_autopilot;

typedef struct {
    alight_guide_options options;
    sketch world;
    uint64_t seed;
    loop_autopilot autopilot;
    vec3 start_m;
    double start_yaw_deg;
    /* Someone walks in as the vehicle sinks through 3 m, and stands for this long; or NAN. */
    double visit_s;
    double blind_below_m; /* the camera dies at this height */
    bool traced;
} loop_plan;

typedef struct {
    alight_guide_output last;
    bool landed;
    vec3 end_m;
    double time_s;
    double sank_m; /* after the visitor first showed, until they were gone; or NAN */
    double nearest_person_m, nearest_pole_m, nearest_tower_m; /* level, while below their tops */
    double highest_m;
    unsigned states; /* a bit for each that it was in */
} loop_outcome;

/* A world with one place to land, drawn from the seed. */
loop_plan loop_plan_for(alight_target target, uint64_t seed);

loop_outcome loop_fly(loop_plan plan);

#endif
