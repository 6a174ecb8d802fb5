#include "guide/vantage.h"

#include "image/warp.h"

static const double scale_allowance = 1.15; /* the scanner widens its circle by its doubt */
static const double sway_deg = 10.0, flattest_deg = 68.0, lowest_survey_m = 2.2;
static const double edge_deg = 13.0;  /* a pad is kept this far inside the picture */
static const double slide_m = 0.6;    /* above the commit height: the glide ends over the pad */
static const double pad_look_m = 1.5; /* likewise */
static const double vehicle_room_m = 0.7;

static double half_view(const alight_guide *guide)
{
    return between(guide->sight.half_view, 0.1, 1.5);
}

static double focal_px(const alight_guide *guide)
{
    return between(guide->sight.focal_px, 50.0, 1e4);
}

static double reach_m(const alight_guide *guide)
{
    return scale_allowance * people_least_gap_m(&guide->limits);
}

static double slant_rad(const alight_guide *guide)
{
    return RAD_PER_DEG *
           (guide->options.tilting ? VANTAGE_TILT_DEG : options_slant_deg(&guide->options));
}

double vantage_far_tilt_deg(const alight_guide *guide)
{
    return fmax(90.0 - atan(half_view(guide)) / RAD_PER_DEG, VANTAGE_TILT_DEG);
}

/* From here all of the circle fits a picture taken straight down. */
static double fitting_m(const alight_guide *guide)
{
    return 1.1 * reach_m(guide) / half_view(guide) + PERSON_WAIST_M;
}

static double likely_range_m(const alight_guide *guide)
{
    return focal_px(guide) * PERSON_SPAN_M / PERSON_LEAST_PX / scale_allowance;
}

bool vantage_turns(const alight_guide *guide)
{
    const alight_guide_options *options = &guide->options;
    if (!options->tilting || options->target == ALIGHT_TARGET_SITE)
        return options_looks_ahead(options);
    return fitting_m(guide) > fmin(options->ceiling_m, likely_range_m(guide));
}

double vantage_survey_m(const alight_guide *guide, double height_m)
{
    const double told_m = guide->sight.search_range_m;
    const double range_m = told_m > 0.0 ? told_m : likely_range_m(guide);
    if (!vantage_turns(guide))
        return fmax(fmin(fmax(height_m, fitting_m(guide)), 0.85 * range_m), lowest_survey_m);
    const double slant = slant_rad(guide);
    const double far_rad = between(slant + atan(half_view(guide)) - sway_deg * RAD_PER_DEG, 0.1,
                                   flattest_deg * RAD_PER_DEG);
    /* The rim is nearest in depth as it passes the picture's sides. */
    const double deepest_m = (range_m - 0.8 * reach_m(guide) * sin(slant)) / cos(slant);
    return fmax(fmin(reach_m(guide) / tan(far_rad) + PERSON_WAIST_M, deepest_m), lowest_survey_m);
}

double vantage_survey_orbit_m(const alight_guide *guide, double more_m)
{
    const double seen_m = half_view(guide) * fmax(memory_height_m(guide) - PERSON_WAIST_M, 0.0);
    return fmin(fmax(reach_m(guide) - 0.85 * seen_m, 0.0) + more_m, 0.7 * seen_m);
}

double vantage_relief_m(const alight_guide *guide)
{
    return focal_px(guide) * guide->limits.max_obstacle_m /
           (FINE_CELLS_PER_OBSTACLE * MESH_PITCH_PX);
}

double vantage_pad_m(const alight_guide *guide)
{
    return guide->options.commit_height_m + pad_look_m;
}

vec2 vantage_glide_m(const alight_guide *guide, double height_m)
{
    if (!options_looks_ahead(&guide->options))
        return (vec2){0, 0};
    const double lean_rad = level_dot(guide->lean, level_toward(guide->site.facing_deg, 1.0));
    const double angle_rad = between(
        slant_rad(guide) + lean_rad - atan(half_view(guide)) + edge_deg * RAD_PER_DEG, 0.0, 0.8);
    const double share = between((height_m - guide->options.commit_height_m) / slide_m, 0.0, 1.0);
    return level_toward(guide->site.facing_deg, -share * fmax(height_m, 0.0) * tan(angle_rad));
}

vec2 vantage_error_m(const alight_guide *guide)
{
    const vec2 goal_m =
        vec2_add(level_of(memory_site_m(guide)), vantage_glide_m(guide, memory_height_m(guide)));
    return vec2_sub(goal_m, level_of(guide->at_m));
}

double vantage_room_m(const alight_guide *guide)
{
    const double clear_m = fmax(guide->site.radius_m, guide->limits.radius_m);
    return fmax(clear_m - vehicle_room_m, 0.3 * clear_m);
}

double vantage_funnel_m(const alight_guide *guide)
{
    const double foot_m = guide->site.on_pad ? 0.08 : 0.25;
    return fmin(foot_m + 0.14 * fmax(memory_height_m(guide), 0.0),
                fmax(vantage_room_m(guide), foot_m));
}

double vantage_flag_m(const alight_guide *guide)
{
    return between(memory_height_m(guide) * tan(slant_rad(guide)), 2.5, 6.0);
}
