#include "input/flight.h"

flight_frame flight_begin(void)
{
    return (flight_frame){.origin = {NAN, NAN},
                          .datum = QUANTITY_COUNT,
                          .absolute_minus_relative_m = NAN,
                          .last_time_s = NAN};
}

bool flight_is_over(const flight_frame *flight, const reading *next)
{
    const double battery_change_s = 120.0; /* after which the barometer has another zero */
    const double gap_s = next->of[TIME_S] - flight->last_time_s;
    return gap_s < 0.0 || gap_s > battery_change_s;
}

static void set_position(flight_frame *flight, const double *of, alight_pose *pose)
{
    geo_offset offset = {of[NORTH_M], of[EAST_M]};
    if (!isnan(of[LAT_DEG] + of[LON_DEG])) {
        const geo_point fix = {of[LAT_DEG], of[LON_DEG]};
        if (isnan(flight->origin.lat_deg))
            flight->origin = fix;
        offset = geodesy_offset(flight->origin, fix);
    }
    pose->north_m = offset.north_m;
    pose->east_m = offset.east_m;
    pose->horizontal_sigma_m = of[HORIZONTAL_SIGMA_M];
}

/* The flight keeps the finer of the first altitudes it is given. The other kind stands in for a
 * missing one only once a reading has shown how far apart their zeros are. */
static void set_altitude(flight_frame *flight, const double *of, alight_pose *pose)
{
    const bool has_relative = !isnan(of[RELATIVE_ALT_M]), has_absolute = !isnan(of[ABSOLUTE_ALT_M]);
    if (!has_relative && !has_absolute)
        return;
    if (has_relative && has_absolute)
        flight->absolute_minus_relative_m = of[ABSOLUTE_ALT_M] - of[RELATIVE_ALT_M];
    if (flight->datum == QUANTITY_COUNT) {
        const bool absolute_is_finer = of[ABSOLUTE_ALT_SIGMA_M] < of[RELATIVE_ALT_SIGMA_M];
        flight->datum =
            !has_relative || (has_absolute && absolute_is_finer) ? ABSOLUTE_ALT_M : RELATIVE_ALT_M;
    }
    const bool relative = flight->datum == RELATIVE_ALT_M;
    if (!isnan(of[flight->datum])) {
        pose->down_m = -of[flight->datum];
        pose->vertical_sigma_m = of[relative ? RELATIVE_ALT_SIGMA_M : ABSOLUTE_ALT_SIGMA_M];
    } else {
        pose->down_m = relative ? flight->absolute_minus_relative_m - of[ABSOLUTE_ALT_M]
                                : -flight->absolute_minus_relative_m - of[RELATIVE_ALT_M];
        pose->vertical_sigma_m = hypot(of[RELATIVE_ALT_SIGMA_M], of[ABSOLUTE_ALT_SIGMA_M]);
    }
}

static void set_attitude(const double *of, euler_angles mount, alight_pose *pose)
{
    euler_angles body = {of[ROLL_DEG], of[PITCH_DEG], of[YAW_DEG]};
    if (!isnan(of[GIMBAL_PITCH_DEG])) {
        /* A level body that faces the gimbal's way. A gimbal at rest looks forward. */
        body = (euler_angles){0.0, 0.0, of[GIMBAL_YAW_DEG]};
        const mat3 body_from_gimbal =
            attitude_from_euler((euler_angles){of[GIMBAL_ROLL_DEG], of[GIMBAL_PITCH_DEG], 0.0});
        const mat3 gimbal_from_mount = attitude_from_euler((euler_angles){0.0, 90.0, 0.0});
        mount = attitude_to_euler(mat3_mul(body_from_gimbal, gimbal_from_mount));
    }
    pose->roll_deg = body.roll_deg;
    pose->pitch_deg = body.pitch_deg;
    pose->yaw_deg = body.yaw_deg;
    pose->mount_roll_deg = mount.roll_deg;
    pose->mount_pitch_deg = mount.pitch_deg;
    pose->mount_yaw_deg = mount.yaw_deg;
    pose->tilt_sigma_deg = of[TILT_SIGMA_DEG];
    pose->yaw_sigma_deg = of[YAW_SIGMA_DEG];
}

alight_pose flight_pose(flight_frame *flight, const reading *at, euler_angles mount)
{
    alight_pose pose = alight_pose_unknown();
    pose.time_s = at->of[TIME_S];
    flight->last_time_s = fmax(flight->last_time_s, pose.time_s);
    set_position(flight, at->of, &pose);
    set_altitude(flight, at->of, &pose);
    set_attitude(at->of, mount, &pose);
    return pose;
}
