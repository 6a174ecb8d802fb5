#include "guide/search.h"

#include "guide/vantage.h"

static const double longest_search_s = 75.0, longest_by_flag_s = 30.0;
static const double look_around_s = 8.0, look_around_dps = 45.0;
static const double glance_s = 6.0, glance_deg = 50.0, circling_deg = 25.0;
static const double corridor_m =
    15.0; /* the farthest that it goes indoors, where it sees no wall */
static const double corner_m = 1.5;
static const double first_leg_mps =
    1.8; /* what lies below the start is found before it is passed */

static bool looks_sideways(const alight_guide *guide)
{
    return options_looks_ahead(&guide->options) ||
           (guide->options.tilting && guide->options.target == ALIGHT_TARGET_FLAG);
}

/* The end of a leg of an expanding square, which starts straight ahead: a pair of legs is one track
 * longer than the pair before. */
static vec2 corner_of(const alight_guide *guide, int leg)
{
    const double height_m = between(guide->ground_down_m - guide->level_down_m, 8.0, 30.0);
    const double track_m =
        guide->ground_measured ? 1.6 * between(guide->sight.half_view, 0.3, 0.8) * height_m : 10.0;
    vec2 corner = {0, 0};
    for (int i = 0; i <= leg; i++) {
        const int tracks = i / 2 + 1;
        corner = vec2_add(corner, level_toward(guide->home_yaw_deg + 90.0 * i, tracks * track_m));
    }
    return corner;
}

static aim in_a_square(alight_guide *guide)
{
    const vec2 at_m = level_of(guide->at_m);
    const vec2 corner = level_within(corner_of(guide, guide->leg), guide->options.search_radius_m);
    aim wanted = aim_at(guide, vec2_add(level_of(guide->home_m), corner));
    if (guide->leg == 0)
        wanted.speed_mps = fmin(wanted.speed_mps, first_leg_mps);
    guide->leg += vec2_distance(at_m, wanted.point_m) < corner_m;
    if (looks_sideways(guide))
        wanted.facing_deg = level_bearing_deg(at_m, wanted.point_m);
    return wanted;
}

/* The way that the camera faced at the start is the only one known to be open. */
static aim down_a_corridor(alight_guide *guide)
{
    const double along_deg =
        guide->home_yaw_deg + (looks_sideways(guide) ? options_azimuth_deg(&guide->options) : 0.0);
    const vec2 end_m = level_toward(along_deg, fmin(guide->options.search_radius_m, corridor_m));
    aim wanted = aim_at(guide, vec2_add(level_of(guide->home_m), end_m));
    guide->leg += vec2_distance(level_of(guide->at_m), wanted.point_m) < 0.5;
    wanted.facing_deg = looks_sideways(guide) ? along_deg : NAN;
    return wanted;
}

/* Glances to both sides of it, and then, where there is room, goes round it. */
static aim by_the_flag(const alight_guide *guide)
{
    const vec2 flag_m = level_of(guide->flag_m);
    const double bearing_deg = level_bearing_deg(level_of(guide->at_m), flag_m);
    const bool circles = !options_indoors(&guide->options) &&
                         (guide->searched_s > glance_s || !looks_sideways(guide));
    const vec2 back_m =
        level_toward(bearing_deg - (circles ? circling_deg : 0.0), vantage_flag_m(guide));
    aim wanted = aim_at(guide, vec2_sub(flag_m, back_m));
    if (looks_sideways(guide))
        wanted.facing_deg =
            bearing_deg +
            (circles ? 0.0 : glance_deg * sin(2.0 * M_PI * guide->searched_s / glance_s));
    return wanted;
}

static aim choose_pattern(alight_guide *guide)
{
    if (guide->at_flag)
        return by_the_flag(guide);
    if (options_indoors(&guide->options))
        return down_a_corridor(guide);
    if (!looks_sideways(guide) || guide->searched_s > look_around_s + 2.0)
        return in_a_square(guide);
    aim wanted = aim_at(guide, level_of(guide->home_m));
    wanted.turn_dps = look_around_dps;
    return wanted;
}

aim search_aim(alight_guide *guide)
{
    guide->searched_s += guide->step_s;
    aim wanted = choose_pattern(guide);
    if (looks_sideways(guide))
        wanted.tilt_deg = guide->at_flag ? VANTAGE_TILT_DEG : vantage_far_tilt_deg(guide);
    return aim_travelling(guide, wanted);
}

bool search_is_spent(const alight_guide *guide)
{
    if (guide->at_flag)
        return guide->searched_s > longest_by_flag_s;
    if (guide->searched_s > longest_search_s)
        return true;
    if (options_indoors(&guide->options))
        return guide->leg > 0;
    return guide->leg >= 4 &&
           level_length(corner_of(guide, guide->leg - 1)) > guide->options.search_radius_m;
}
