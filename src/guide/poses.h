/* The last seconds of telemetry, from which a picture gets the pose of its exposure. */
#ifndef ALIGHT_GUIDE_POSES_H
#define ALIGHT_GUIDE_POSES_H

#include "geometry/attitude.h"
#include <alight/guide.h>

enum { POSE_SAMPLES = 512, POSE_VALUES = 6 };

typedef struct {
    double time_s, values[POSE_VALUES];
} pose_sample;

typedef struct {
    pose_sample samples[POSE_SAMPLES];
    long count;
} pose_series;

/* Zeroed, it is empty. */
typedef struct {
    pose_series attitudes, positions;
    int resets;
} pose_history;

void poses_add(pose_history *history, const alight_vehicle *vehicle, euler_angles mount);

/* The camera's pose. Its attitude, or its position, is NAN if the history does not cover it. */
alight_pose poses_at(const pose_history *history, const alight_guide_options *options,
                     double time_s);

#endif
