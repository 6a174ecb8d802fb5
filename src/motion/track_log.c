#include "motion/track_log.h"

#include "geometry/attitude.h"

#include <string.h>

void track_log_add_key(track_log *log, key_link link, double time_s)
{
    log->last_offset_key = rigid_apply(rigid_inverse(link.old_from_new), log->last_offset_key);
    log->steady_velocity_key =
        mat3_apply(mat3_transpose(link.old_from_new.rotation), log->steady_velocity_key);
    if (log->count == 0) {
        log->last_time_s = NAN;
        log->one_frame = false;
    }
    log->overflowed = log->count == LOG_KEYS;
    if (log->count == LOG_KEYS)
        memmove(log->keys, log->keys + 1, --log->count * sizeof *log->keys);
    log->keys[log->count++] = (key_record){.link = link, .time_s = time_s};
}

vec3 track_log_velocity(const track_log *log, vec3 offset_key, double time_s)
{
    const double step_s = time_s - log->last_time_s;
    return step_s > 1e-3 ? vec3_scale(vec3_sub(offset_key, log->last_offset_key), 1.0 / step_s)
                         : (vec3){0, 0, 0};
}

static void add_direction(direction_readings *readings, vec3 direction_key, double sigma_deg)
{
    readings->count++;
    readings->direction_key = vec3_add(readings->direction_key, direction_key);
    readings->sigma_rad += sigma_deg * RAD_PER_DEG;
}

void track_log_add_pose(track_log *log, const alight_pose *pose, double time_s,
                        rigid key_from_frame, int stretch)
{
    key_record *key = &log->keys[log->count - 1];
    /* Without a clock there is no speed for a lag to act on. */
    const vec3 velocity_key =
        track_log_velocity(log, key_from_frame.translation, isnan(pose->time_s) ? NAN : time_s);
    if (log->one_frame) { /* the first frame had no speed of its own: it gets the second's */
        const vec3 first_key = log->count == 1
                                   ? velocity_key
                                   : mat3_apply(key->link.old_from_new.rotation, velocity_key);
        for (int axis = 0; axis < 3; axis++)
            if (log->keys[0].positions[0][axis].count > 0)
                log->keys[0].positions[0][axis].velocity_key = first_key;
    }
    log->steady_velocity_key =
        vec3_step(log->steady_velocity_key, vec3_sub(velocity_key, log->steady_velocity_key),
                  log->one_frame ? 1.0 : fmin(time_s - log->last_time_s, 1.0));
    log->one_frame = isnan(log->last_time_s);
    log->last_offset_key = key_from_frame.translation;
    log->last_time_s = time_s;
    for (int axis = 0; axis < 3; axis++) {
        axis_readings *readings = &key->positions[clamp_int(stretch, 0, KEY_STRETCHES - 1)][axis];
        if (isnan(pose_position_m(pose, axis)))
            continue;
        if (readings->count++ == 0)
            readings->first_s = time_s;
        readings->last_s = time_s;
        readings->offset_key = vec3_add(readings->offset_key, key_from_frame.translation);
        readings->velocity_key = vec3_add(readings->velocity_key, velocity_key);
        readings->position_m += pose_position_m(pose, axis);
        readings->sigma_m += pose_position_sigma_m(pose, axis);
    }
    const mat3 ned_from_key =
        mat3_mul(attitude_ned_from_camera(pose), mat3_transpose(key_from_frame.rotation));
    const bool has_tilt = !isnan(pose->roll_deg + pose->pitch_deg);
    if (has_tilt)
        add_direction(&key->down, mat3_row(ned_from_key, 2), pose->tilt_sigma_deg);
    else
        key->mounted_down_key = vec3_add(key->mounted_down_key, mat3_row(ned_from_key, 2));
    if (!isnan(pose->yaw_deg))
        add_direction(&key->north, mat3_row(ned_from_key, 0), pose->yaw_sigma_deg);
}

vec3 track_log_told_down(const track_log *log)
{
    vec3 down = {0, 0, 0};
    for (int i = max_int(log->count - 4, 0); i < log->count; i++) {
        const key_record *key = &log->keys[i];
        down = vec3_scale(mat3_apply(mat3_transpose(key->link.old_from_new.rotation), down), 0.7);
        if (key->down.count > 0)
            down = vec3_add(down, vec3_unit(key->down.direction_key));
    }
    return vec3_unit(down);
}
