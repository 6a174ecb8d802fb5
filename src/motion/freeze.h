/* Notices a picture that has stopped while the flight goes on. */
#ifndef ALIGHT_MOTION_FREEZE_H
#define ALIGHT_MOTION_FREEZE_H

#include "base/vec.h"
#include "image/grey.h"

typedef struct {
    uint64_t fingerprint;
    bool anchored;
    mat3 anchor_from_key; /* the picture's place when it last moved */
    double anchor_time_s;
    alight_pose anchor_pose; /* telemetry at that time */
    bool frozen;             /* since then, which only a picture that moves undoes */
    /* A recent pose, the last one, and the sums of the steps in between. */
    alight_pose recent_pose, last_pose;
    double recent_time_s, steps_rad, steps_m;
    int step_count;
} freeze_watch;

/* Whether the picture is the last one again, to the bit. */
bool freeze_repeats(freeze_watch *watch, grey image);

/* Whether the picture, noise aside, has stood still while telemetry moved or turned; or for long,
 * with no telemetry to show that the hover is calm.
 * Clear `anchored` whenever the key changes. */
bool freeze_stands_still(freeze_watch *watch, mat3 now_from_key, double focal_px,
                         const alight_pose *pose, double time_s);

#endif
