/* Feeds telemetry to the alignment, and keeps out what the pictures contradict. */
#ifndef ALIGHT_MOTION_ANCHOR_H
#define ALIGHT_MOTION_ANCHOR_H

#include "motion/alignment.h"

enum { UNPLACED_FRAMES = 128 };

/* Followed before there was any depth. */
typedef struct {
    mat3 now_from_key;
    alight_pose pose;
    double time_s;
    int stretch;
} unplaced_frame;

/* One axis of telemetry, when it last changed. */
typedef struct {
    double position_m, time_s, speed_mps;
} axis_trend;

typedef struct {
    alignment world;
    telemetry_doubt doubt;
    track_log log;

    telemetry_doubt expected_doubt;
    int frames_since_alignment;
    int disagreements; /* in a row */
    double disagreeing_since_s;
    axis_trend trends[3];
    unplaced_frame unplaced[UNPLACED_FRAMES]; /* a ring of the latest */
    int unplaced_count;
    alignment_memory memory;
} anchor;

/* Forgets what the flight has shown of its telemetry. */
void anchor_reset(anchor *a);

/* Starts a chain at a key. */
void anchor_start(anchor *a, const alight_pose *pose, double time_s);

/* The frames before the first sheet have the most leverage on the scale. They wait for its plane.
 */
void anchor_hold(anchor *a, unplaced_frame frame);
void anchor_place_held(anchor *a, vec3 plane_key);

/* Both are false if telemetry is not where the pictures put it. If that lasts, the scale is given
 * up and found again: there is no telling which side was wrong. */
bool anchor_add_key(anchor *a, key_link link, const alight_pose *pose, double time_s);
bool anchor_add_frame(anchor *a, rigid key_from_frame, int stretch, const alight_pose *pose,
                      double time_s);

#endif
