#include "motion/track_log.h"

#include "geometry/attitude.h"

#include <string.h>

void track_log_add_key(track_log *log, key_link link, double time_s)
{
    if (log->count == LOG_KEYS)
        memmove(log->keys, log->keys + 1, --log->count * sizeof *log->keys);
    log->keys[log->count++] = (key_record){.link = link, .time_s = time_s};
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
    for (int axis = 0; axis < 3; axis++) {
        axis_readings *readings = &key->positions[clamp_int(stretch, 0, KEY_STRETCHES - 1)][axis];
        if (isnan(pose_position_m(pose, axis)))
            continue;
        if (readings->count++ == 0)
            readings->first_s = time_s;
        readings->last_s = time_s;
        readings->offset_key = vec3_add(readings->offset_key, key_from_frame.translation);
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
