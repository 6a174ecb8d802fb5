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
} freeze_watch;

/* Whether the picture is the last one again, to the bit. */
bool freeze_repeats(freeze_watch *watch, grey image);

/* Whether the picture, noise aside, has stood still for long, or while telemetry moved or turned.
 * Clear `anchored` whenever the key changes. */
bool freeze_stands_still(freeze_watch *watch, mat3 now_from_key, double focal_px,
                         const alight_pose *pose, double time_s);

#endif
