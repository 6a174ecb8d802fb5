#include "cli/guide_arguments.h"

#include "guide/options.h"

#define GUIDING(field) offsetof(alight_guide_options, field)
static const limit_option guiding_limits[] = {
    {"commit-height", "M", "Below this a landing is finished", GUIDING(commit_height_m)},
    {"ceiling", "M", "Greatest height to climb to", GUIDING(ceiling_m)},
    {"search-radius", "M", "Farthest to go from where control was given", GUIDING(search_radius_m)},
    {"max-speed", "M/S", "Fastest level flight", GUIDING(max_speed_mps)},
    {"max-climb", "M/S", "Fastest climb", GUIDING(max_climb_mps)},
    {"max-sink", "M/S", "Fastest descent", GUIDING(max_sink_mps)},
    {"max-hold", "S", "Longest wait at one site", GUIDING(max_hold_s)},
    {"max-flight", "S", "Longest time in control", GUIDING(max_flight_s)},
    {"battery-reserve", "SHARE", "Hand back at this share of the battery",
     GUIDING(battery_reserve)},
    {"max-frame-age", "S", "Older pictures stop a descent", GUIDING(max_frame_age_s)},
    {"latency", "S", "The camera's delay, as --check measures it", GUIDING(latency_s)},
    {0}};

static alight_status check_guiding(const void *values, alight_error *error)
{
    const alight_options limits = alight_options_defaults();
    return options_check(values, &limits, error);
}

limit_arguments limit_arguments_of_guide(alight_guide_options *options)
{
    return (limit_arguments){.table = guiding_limits, .values = options, .check = check_guiding};
}
