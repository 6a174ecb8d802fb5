/* Measures how long before its stamp a picture was exposed, by matching the turns that the pictures
 * show with those that telemetry reported. */
#ifndef ALIGHT_GUIDE_LATENCY_H
#define ALIGHT_GUIDE_LATENCY_H

#include "base/vec.h"
#include "guide/poses.h"

#define LATENCY_LONGEST_S 0.6

enum { LATENCY_GUESSES = 64 };

typedef struct {
    double latency_s, sigma_s;
    double stamp_s; /* of the last frame */
    struct {
        mat3 ned_from_camera; /* at the last frame, had this been its latency */
        vec3 misfit_radps;
        double cost;
    } guesses[LATENCY_GUESSES];
} latency_meter;

void latency_start(latency_meter *meter, const alight_guide_options *options);

/* For each frame that was scanned. turn_rad is the scanner's. */
void latency_add(latency_meter *meter, const pose_history *history,
                 const alight_guide_options *options, double stamp_s, vec3 turn_rad);

#endif
