#include "guide/aim.h"

#include "guide/vantage.h"

static const double height_gain_per_s = 1.0;
static const double careful_mps = 0.3, careful_m = 3.8, braking_per_s = 0.55;
static const double site_travel_m = 22.0, usual_pad_m = 0.7, pad_px = 20.0;

static const double least_travel_m = 4.2;
static const double over_flags_m = 6.0; /* a flag at the camera's own level is out of the picture */

aim aim_at(const alight_guide *guide, vec2 point_m)
{
    return (aim){.point_m = point_m, .speed_mps = guide->options.max_speed_mps, .facing_deg = NAN};
}

aim aim_around(alight_guide *guide, vec2 centre_m, double radius_m)
{
    const double turn_radps = fmin(0.9, 0.6 * guide->options.max_speed_mps / fmax(radius_m, 0.1));
    guide->orbit_deg = remainder(guide->orbit_deg + turn_radps * guide->step_s / RAD_PER_DEG, 360);
    aim wanted = aim_at(guide, vec2_add(centre_m, level_toward(guide->orbit_deg, radius_m)));
    /* Led at its full speed, a vehicle that lags would swing wide. */
    wanted.moving_mps = level_toward(guide->orbit_deg + 90.0, 0.5 * turn_radps * radius_m);
    return wanted;
}

double aim_fastest_sink_mps(const alight_guide *guide)
{
    const double height_m = fmin(memory_height_m(guide), memory_under_m(guide));
    return fmin(careful_mps + braking_per_s * fmax(height_m - careful_m, 0.0),
                guide->options.max_sink_mps);
}

double aim_descent_s(const alight_guide *guide)
{
    const double settling_s = 4.0;
    return settling_s + (memory_height_m(guide) - guide->options.commit_height_m) /
                            fmin(careful_mps, guide->options.max_sink_mps);
}

double aim_down_mps(const alight_guide *guide, double height_m)
{
    const double now_m = memory_height_m(guide);

    return isnan(now_m) ? 0.0
                        : fmin(height_gain_per_s * (now_m - height_m), aim_fastest_sink_mps(guide));
}

/* The least height to travel at. Only a search for bare ground needs the survey's wide view. */
static double lowest_travel_m(const alight_guide *guide)
{
    if (guide->state == ALIGHT_STATE_FIND_FLAG && guide->searched_s > AIM_LOOK_AROUND_S)
        return over_flags_m;
    return guide->options.target == ALIGHT_TARGET_SITE && guide->ground_measured
               ? vantage_survey_m(guide, 0.0)
               : least_travel_m;
}

/* From higher up a pad is a speck, and ground is too coarse to choose from. */
static double highest_travel_m(const alight_guide *guide)
{
    const double pad_m = isnan(guide->limits.pad_size_m) ? usual_pad_m : guide->limits.pad_size_m;
    return guide->options.target == ALIGHT_TARGET_SITE
               ? fmax(site_travel_m, lowest_travel_m(guide))
               : fmax(guide->sight.focal_px * pad_m / pad_px, 2.0 * least_travel_m);
}

/* The height at which it was handed the vehicle is taken to be free. It is left upward, or, by a
 * search that finds nothing from there, downward over ground that is measured. */
static void set_travel_level(alight_guide *guide)
{
    const double ground_m = isnan(guide->floor_down_m) ? guide->ground_down_m : guide->floor_down_m;
    const double lowest_m = fmin(lowest_travel_m(guide), guide->options.ceiling_m - 0.2);
    guide->level_down_m = fmin(fmin(guide->level_down_m, guide->at_m.z + 0.5), ground_m - lowest_m);
    if (guide->state == ALIGHT_STATE_SEARCH && guide->leg > 0 && guide->sight.free_m > 2.0 &&
        guide->sight.clearance_m > highest_travel_m(guide))
        guide->level_down_m = guide->at_m.z + 1.2;
}

aim aim_travelling(alight_guide *guide, aim wanted)
{
    set_travel_level(guide);
    const double under_m = guide->at_m.z - guide->level_down_m;
    const double spare_m = guide->options.ceiling_m - memory_height_m(guide);
    const double height_m = between(memory_height_m(guide), 1.0, 100.0);
    wanted.down_mps = -height_gain_per_s * under_m;
    wanted.speed_mps = fmin(wanted.speed_mps, isnan(spare_m) ? 2.0 : 0.4 + 0.2 * height_m);
    wanted.speed_mps *= between(2.0 - fmin(under_m, spare_m) / (0.2 * height_m), 0.0, 1.0);
    wanted.travels = true;
    return wanted;
}
