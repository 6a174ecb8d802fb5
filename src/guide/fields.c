#include <alight/guide.h>

_Static_assert(sizeof(alight_state) == sizeof(int), "an enum is stored as an int");
_Static_assert(ALIGHT_SIGHT_MARKS == 3, "each mark is listed below");

/* NOLINTBEGIN(bugprone-macro-parentheses): members cannot stand in brackets */
#define FIELD(type, member)                                                                        \
    {#member, offsetof(type, member),                                                              \
     _Generic(((type *)0)->member,                                                                 \
         double: ALIGHT_FIELD_DOUBLE,                                                              \
         bool: ALIGHT_FIELD_BOOL,                                                                  \
         default: ALIGHT_FIELD_INT)}
#define OPTION(member) FIELD(alight_guide_options, member)
#define LIMIT(member) FIELD(alight_options, member)
#define INPUT(member) FIELD(alight_guide_input, member)
#define OUTPUT(member) FIELD(alight_guide_output, member)
#define MARK(mark)                                                                                 \
    INPUT(mark.id), INPUT(mark.north_m), INPUT(mark.east_m), INPUT(mark.down_m),                   \
        INPUT(mark.radius_m), INPUT(mark.unseen_s), INPUT(mark.confirmed), INPUT(mark.proven),     \
        INPUT(mark.veto)
/* NOLINTEND(bugprone-macro-parentheses) */

const alight_field *alight_guide_option_fields(void)
{
    static const alight_field fields[] = {OPTION(target),
                                          OPTION(control),
                                          OPTION(take_off),
                                          OPTION(mount_roll_deg),
                                          OPTION(mount_pitch_deg),
                                          OPTION(mount_yaw_deg),
                                          OPTION(camera_forward_m),
                                          OPTION(camera_right_m),
                                          OPTION(camera_down_m),
                                          OPTION(tilting),
                                          OPTION(commit_height_m),
                                          OPTION(ceiling_m),
                                          OPTION(search_radius_m),
                                          OPTION(max_speed_mps),
                                          OPTION(max_climb_mps),
                                          OPTION(max_sink_mps),
                                          OPTION(max_hold_s),
                                          OPTION(max_flight_s),
                                          OPTION(battery_reserve),
                                          OPTION(max_frame_age_s),
                                          OPTION(latency_s),
                                          OPTION(latency_sigma_s),
                                          {0}};
    return fields;
}

const alight_field *alight_guide_limit_fields(void)
{
    static const alight_field fields[] = {
        LIMIT(max_slope_deg),     LIMIT(radius_m),       LIMIT(max_roughness_m),
        LIMIT(max_obstacle_m),    LIMIT(map_lifetime_s), LIMIT(person_distance_m),
        LIMIT(search_lifetime_s), LIMIT(pad_size_m),     {0}};
    return fields;
}

const alight_field *alight_guide_input_fields(void)
{
    static const alight_field fields[] = {INPUT(time_s),
                                          INPUT(vehicle.attitude_time_s),
                                          INPUT(vehicle.roll_deg),
                                          INPUT(vehicle.pitch_deg),
                                          INPUT(vehicle.yaw_deg),
                                          INPUT(vehicle.mount_roll_deg),
                                          INPUT(vehicle.mount_pitch_deg),
                                          INPUT(vehicle.mount_yaw_deg),
                                          INPUT(vehicle.position_time_s),
                                          INPUT(vehicle.north_m),
                                          INPUT(vehicle.east_m),
                                          INPUT(vehicle.down_m),
                                          INPUT(vehicle.north_mps),
                                          INPUT(vehicle.east_mps),
                                          INPUT(vehicle.down_mps),
                                          INPUT(vehicle.resets),
                                          INPUT(vehicle.mode_time_s),
                                          INPUT(vehicle.mode),
                                          INPUT(vehicle.armed),
                                          INPUT(vehicle.on_ground),
                                          INPUT(vehicle.overridden),
                                          INPUT(vehicle.battery),
                                          INPUT(sight.frame),
                                          INPUT(sight.time_s),
                                          INPUT(sight.frozen),
                                          INPUT(sight.north_m),
                                          INPUT(sight.east_m),
                                          INPUT(sight.down_m),
                                          INPUT(sight.half_view),
                                          INPUT(sight.focal_px),
                                          INPUT(sight.search_range_m),
                                          INPUT(sight.height_m),
                                          INPUT(sight.height_measured),
                                          INPUT(sight.pad_height_m),
                                          INPUT(sight.clearance_m),
                                          INPUT(sight.free_m),
                                          INPUT(sight.held_id),
                                          INPUT(sight.site_missing),
                                          INPUT(sight.site_on_pad),
                                          INPUT(sight.why_no_site),
                                          MARK(sight.site),
                                          MARK(sight.pads[0]),
                                          MARK(sight.pads[1]),
                                          MARK(sight.pads[2]),
                                          MARK(sight.flags[0]),
                                          MARK(sight.flags[1]),
                                          MARK(sight.flags[2]),
                                          MARK(sight.person),
                                          {0}};
    return fields;
}

const alight_field *alight_guide_output_fields(void)
{
    static const alight_field fields[] = {OUTPUT(state),
                                          OUTPUT(reason),
                                          OUTPUT(why),
                                          OUTPUT(changed),
                                          OUTPUT(command),
                                          OUTPUT(north_mps),
                                          OUTPUT(east_mps),
                                          OUTPUT(down_mps),
                                          OUTPUT(yaw_rate_dps),
                                          OUTPUT(take_off_m),
                                          OUTPUT(mount_pitch_deg),
                                          OUTPUT(target_north_m),
                                          OUTPUT(target_east_m),
                                          OUTPUT(target_down_m),
                                          OUTPUT(height_m),
                                          OUTPUT(advise),
                                          OUTPUT(target_forward_m),
                                          OUTPUT(target_right_m),
                                          OUTPUT(target_below_m),
                                          OUTPUT(range_m),
                                          OUTPUT(hold_id),
                                          OUTPUT(avoided),
                                          OUTPUT(way_north_m),
                                          OUTPUT(way_east_m),
                                          {0}};
    return fields;
}
