/* The recent key pictures: how each lies to the one before, and what telemetry said around it. */
#ifndef ALIGHT_MOTION_TRACK_LOG_H
#define ALIGHT_MOTION_TRACK_LOG_H

#include "geometry/rigid.h"
#include <alight/alight.h>

/* Frames closer than this are video: they have not turned or climbed far. */
#define VIDEO_STEP_S 0.4

enum { LOG_KEYS = 24, KEY_STRETCHES = 4 };

typedef struct {
    rigid old_from_new;
    double turn_sigma_rad;
    double along_sigma, across_sigma; /* of the travel */
    double unit_sigma;                /* how well the unit of length carried over, as a share */
    /* The lens's bend that it was measured with, how well the pair shows that, and how the link
     * would change with it. bend_sigma is 0 where the bend is not in question. */
    double bend, bend_sigma;
    vec3 turn_per_bend_rad, travel_per_bend;
} key_link;

/* The frames of one stretch of flight after a key, summed, for one axis of NED. */
typedef struct {
    int count;
    vec3 offset_key, velocity_key; /* of the camera, by the pictures */
    double position_m, sigma_m;
    double first_s, last_s;
} axis_readings;

/* A direction of NED as the key's camera sees it, summed over frames. */
typedef struct {
    int count;
    vec3 direction_key;
    double sigma_rad;
} direction_readings;

typedef struct {
    key_link link; /* from the key before */
    double time_s;
    axis_readings positions[KEY_STRETCHES][3];
    direction_readings down, north;
    vec3 mounted_down_key;               /* gravity if the body were level */
    double metres_per_unit, scale_sigma; /* as solved while it was the newest; 0 if they were not */
} key_record;

typedef struct {
    int count;
    key_record keys[LOG_KEYS]; /* oldest first */
    vec3 last_offset_key;      /* of the last frame added */
    double last_time_s;
    vec3 steady_velocity_key; /* over the last second or so */
    bool one_frame;           /* only one has been added */
    bool overflowed;          /* there were keys before the oldest */
} track_log;

/* How well the keys that have left the log showed the scale at the oldest one; or INFINITY. Near
 * the ground keys come fast, and the whole log spans too little to show it again. */
static inline double track_log_old_scale_sigma(const track_log *log)
{
    return log->overflowed && log->keys[0].metres_per_unit > 0.0
               ? hypot(log->keys[0].scale_sigma, 0.02)
               : INFINITY;
}

/* Forgets the oldest key when full. The first key's link is not used. */
void track_log_add_key(track_log *log, key_link link, double time_s);

/* Adds a frame's telemetry to the newest key. */
void track_log_add_pose(track_log *log, const alight_pose *pose, double time_s,
                        rigid key_from_frame, int stretch);

/* Since the last frame added, in units a second; 0 for the first. */
vec3 track_log_velocity(const track_log *log, vec3 offset_key, double time_s);

/* Gravity in the newest key's camera by the last few keys' telemetry, with its bias left in. Each
 * reading's own noise averages out, and links that keep turning the wrong way add up. */
vec3 track_log_told_down(const track_log *log);

static inline double pose_position_m(const alight_pose *pose, int axis)
{
    return axis == 0 ? pose->north_m : axis == 1 ? pose->east_m : pose->down_m;
}

static inline double pose_position_sigma_m(const alight_pose *pose, int axis)
{
    return axis < 2 ? pose->horizontal_sigma_m : pose->vertical_sigma_m;
}

#endif
