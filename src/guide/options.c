#include "guide/options.h"

#include "base/status.h"
#include "geometry/attitude.h"
#include "guide/latency.h"
#include "perceive/checks.h"

static const double downward_deg = 15.0, most_slant_deg = 60.0, indoor_ceiling_m = 8.0;

alight_guide_options alight_guide_defaults(void)
{
    return (alight_guide_options){.target = ALIGHT_TARGET_PAD,
                                  .commit_height_m = 0.5,
                                  .ceiling_m = 40.0,
                                  .search_radius_m = 40.0,
                                  .max_speed_mps = 3.0,
                                  .max_climb_mps = 1.5,
                                  .max_sink_mps = 1.5,
                                  .max_hold_s = 40.0,
                                  .max_flight_s = 240.0,
                                  .battery_reserve = 0.25,
                                  .max_frame_age_s = 0.7,
                                  .latency_s = 0.12,
                                  .latency_sigma_s = 0.08};
}

vec3 options_lens_m(const alight_guide_options *options)
{
    return (vec3){options->camera_forward_m, options->camera_right_m, options->camera_down_m};
}

static vec3 view_in_body(const alight_guide_options *options)
{
    const euler_angles mount = {options->mount_roll_deg, options->mount_pitch_deg,
                                options->mount_yaw_deg};
    return mat3_apply(attitude_from_euler(mount), (vec3){0, 0, 1});
}

double options_slant_deg(const alight_guide_options *options)
{
    return vec3_angle_rad(view_in_body(options), (vec3){0, 0, 1}) / RAD_PER_DEG;
}

double options_azimuth_deg(const alight_guide_options *options)
{
    const vec3 view = view_in_body(options);
    return options->tilting ? options->mount_yaw_deg : atan2(view.y, view.x) / RAD_PER_DEG;
}

bool options_looks_ahead(const alight_guide_options *options)
{
    return !options->tilting && options_slant_deg(options) > downward_deg;
}

bool options_indoors(const alight_guide_options *options)
{
    return options->ceiling_m < indoor_ceiling_m;
}

/* What is wrong with the options together, or NULL. */
static const char *contradiction(const alight_guide_options *options)
{
    if (!options->control && options->target != ALIGHT_TARGET_PAD)
        return "advice is for pads only; give the guide control to reach a flag or a site";
    if (!options->control && options->take_off)
        return "advice cannot take off; give the guide control";
    if (options->control && !options->tilting && options_slant_deg(options) > most_slant_deg)
        return "the camera looks too far ahead to land by; mount it within 60 degrees of down";
    if (options->target == ALIGHT_TARGET_SITE && options_looks_ahead(options))
        return "a site is judged from above; mount the camera within 15 degrees of down";
    if (options->tilting && options->mount_roll_deg != 0.0)
        return "a tilting camera cannot be rolled; give a mount roll of 0";
    if (options->ceiling_m < options->commit_height_m + 1.0)
        return "the ceiling is too low; give one at least 1 m above the commit height";
    return NULL;
}

alight_status options_check(const alight_guide_options *options, const alight_options *limits,
                            alight_error *error)
{
    const check_range ranges[] = {
        {"target", options->target, ALIGHT_TARGET_PAD, ALIGHT_TARGET_SITE, false},
        {"mount_roll_deg", options->mount_roll_deg, -360.0, 360.0, false},
        {"mount_pitch_deg", options->mount_pitch_deg, -360.0, 360.0, false},
        {"mount_yaw_deg", options->mount_yaw_deg, -360.0, 360.0, false},
        {"camera_forward_m", options->camera_forward_m, -2.0, 2.0, false},
        {"camera_right_m", options->camera_right_m, -2.0, 2.0, false},
        {"camera_down_m", options->camera_down_m, -2.0, 2.0, false},
        {"commit_height_m", options->commit_height_m, 0.1, 3.0, false},
        {"ceiling_m", options->ceiling_m, 1.5, 500.0, false},
        {"search_radius_m", options->search_radius_m, 1.0, 1000.0, false},
        {"max_speed_mps", options->max_speed_mps, 0.3, 15.0, false},
        {"max_climb_mps", options->max_climb_mps, 0.2, 5.0, false},
        {"max_sink_mps", options->max_sink_mps, 0.2, 3.0, false},
        {"max_hold_s", options->max_hold_s, 1.0, 3600.0, false},
        {"max_flight_s", options->max_flight_s, 1.0, 86400.0, false},
        {"battery_reserve", options->battery_reserve, 0.0, 1.0, false},
        {"max_frame_age_s", options->max_frame_age_s, 0.1, 2.0, false},
        {"latency_s", options->latency_s, 0.0, LATENCY_LONGEST_S, false},
        {"latency_sigma_s", options->latency_sigma_s, 0.0, 1.0, false},
    };
    alight_status status = check_ranges(ranges, sizeof ranges / sizeof *ranges, error);
    status = status ? status : check_options(limits, error);
    if (status != ALIGHT_OK)
        return status;
    const char *wrong = contradiction(options);
    return wrong ? alight_fail(error, ALIGHT_BAD_INPUT, "%s", wrong) : ALIGHT_OK;
}
