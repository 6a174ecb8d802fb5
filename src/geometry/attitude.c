#include "geometry/attitude.h"

alight_pose alight_pose_unknown(void)
{
    return (alight_pose){.time_s = NAN,
                         .north_m = NAN,
                         .east_m = NAN,
                         .down_m = NAN,
                         .roll_deg = NAN,
                         .pitch_deg = NAN,
                         .yaw_deg = NAN,
                         .horizontal_sigma_m = 0.7,
                         .vertical_sigma_m = 0.5,
                         .tilt_sigma_deg = 1.0,
                         .yaw_sigma_deg = 5.0};
}

mat3 attitude_from_euler(euler_angles angles)
{
    const double sr = sin(angles.roll_deg * RAD_PER_DEG), cr = cos(angles.roll_deg * RAD_PER_DEG);
    const double sp = sin(angles.pitch_deg * RAD_PER_DEG), cp = cos(angles.pitch_deg * RAD_PER_DEG);
    const double sy = sin(angles.yaw_deg * RAD_PER_DEG), cy = cos(angles.yaw_deg * RAD_PER_DEG);
    return (mat3){{{cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr},
                   {sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr},
                   {-sp, cp * sr, cp * cr}}};
}

euler_angles attitude_to_euler(mat3 parent_from_child)
{
    const mat3 r = parent_from_child;
    const double cos_pitch = hypot(r.m[0][0], r.m[1][0]);
    const double pitch_deg = atan2(-r.m[2][0], cos_pitch) / RAD_PER_DEG;
    if (cos_pitch < 1e-9)
        return (euler_angles){0.0, pitch_deg, atan2(-r.m[0][1], r.m[1][1]) / RAD_PER_DEG};
    return (euler_angles){atan2(r.m[2][1], r.m[2][2]) / RAD_PER_DEG, pitch_deg,
                          atan2(r.m[1][0], r.m[0][0]) / RAD_PER_DEG};
}

static double or_zero(double value)
{
    return isnan(value) ? 0.0 : value;
}

mat3 attitude_ned_from_camera(const alight_pose *pose)
{
    const mat3 mount_from_camera = {{{0, -1, 0}, {1, 0, 0}, {0, 0, 1}}};
    const mat3 body_from_mount = attitude_from_euler(
        (euler_angles){pose->mount_roll_deg, pose->mount_pitch_deg, pose->mount_yaw_deg});
    const mat3 ned_from_body = attitude_from_euler(
        (euler_angles){or_zero(pose->roll_deg), or_zero(pose->pitch_deg), or_zero(pose->yaw_deg)});
    return mat3_mul(ned_from_body, mat3_mul(body_from_mount, mount_from_camera));
}
