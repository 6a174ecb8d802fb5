#include "guide/search.h"

#include "guide/flag.h"
#include "guide/vantage.h"

static const double longest_search_s = 75.0, longest_indoors_s = 45.0, longest_nearby_s = 15.0;
static const double look_around_dps = 40.0, widest_circle_m = 4.0;
static const double glance_s = 6.0, glance_deg = 50.0, circling_deg = 25.0;

static const double corner_m = 1.5;
static const double home_m = 2.0, blocked_mps = 0.3, blocked_s = 2.0;
static const double under_trees_mps = 1.8;
static const double guess_share = 0.5; /* by which a guessed height may be too great */
static const double lead_s = 2.5;      /* for which it follows what it no longer sees */

static bool looks_sideways(const alight_guide *guide)
{
    return options_looks_ahead(&guide->options) ||
           (guide->options.tilting && guide->options.target == ALIGHT_TARGET_FLAG);
}

/* As wide as the picture, less an overlap. */
static double track_m(const alight_guide *guide)
{
    const double height_m = between(guide->ground_down_m - guide->level_down_m, 5.0, 30.0);
    return guide->ground_measured ? 1.6 * between(guide->sight.half_view, 0.3, 0.8) * height_m
                                  : 7.0;
}

/* Leg 0 looks around the start. The others are a square spiral, whose laps overlap. */
static vec2 corner_of(const alight_guide *guide, int leg)
{
    const double tracks = 0.8 + 0.2 * (leg - 1);
    return level_toward(guide->home_yaw_deg + 90.0 * leg, M_SQRT2 * tracks * track_m(guide));
}

/* A crown that reaches the vehicle's own level never enters a picture taken downward, and leaves
 * are seldom measured. So below the treetops it goes only as far as the ground is measured, and
 * slowly enough to stop in the few metres from which the foot of a crown shows. */
static double exploring_mps(const alight_guide *guide)
{
    const double doubt_m =
        guide->ground_measured ? 0.0 : guess_share * (guide->ground_down_m - guide->home_m.z);
    if (guide->ground_down_m - doubt_m - guide->at_m.z > TREETOPS_M)
        return INFINITY;
    const bool near_home = vec2_distance(level_of(guide->at_m), level_of(guide->home_m)) < home_m;
    return between(guide->sight.free_m - 0.3, near_home ? 1.0 : 0.0, under_trees_mps);
}

static aim in_a_spiral(alight_guide *guide)
{
    const vec2 at_m = level_of(guide->at_m);
    const vec2 corner = level_within(corner_of(guide, guide->leg), guide->options.search_radius_m);
    aim wanted = aim_at(guide, vec2_add(level_of(guide->home_m), corner));
    if (looks_sideways(guide))
        wanted.facing_deg = level_bearing_deg(at_m, wanted.point_m);
    wanted.speed_mps = fmin(wanted.speed_mps, exploring_mps(guide));
    guide->blocked_s = wanted.speed_mps < blocked_mps ? guide->blocked_s + guide->step_s : 0.0;
    /* Bare ground shows from higher up too, and a pad or a flag does not. */
    if (guide->options.target == ALIGHT_TARGET_SITE && guide->blocked_s > 0.5 * blocked_s)
        guide->level_down_m = fmin(guide->level_down_m, guide->at_m.z - 1.5);
    const bool skips = guide->options.target != ALIGHT_TARGET_SITE && guide->blocked_s > blocked_s;
    if (skips || vec2_distance(at_m, wanted.point_m) < corner_m) {
        guide->leg++;
        guide->blocked_s = 0.0;
    }
    return wanted;
}

/* A camera that looks down is flown in a circle, which gives it parallax and shows it the ground on
 * all sides. One that looks ahead is turned. */
static aim around(alight_guide *guide, vec2 centre_m)
{
    const bool indoors = options_indoors(&guide->options);
    aim wanted = aim_at(guide, level_of(guide->at_m));
    if (looks_sideways(guide))
        wanted.turn_dps = look_around_dps;
    else
        wanted =
            aim_around(guide, centre_m,
                       indoors ? AIM_INDOOR_ORBIT_M : fmin(0.5 * track_m(guide), widest_circle_m));
    return wanted;
}

static aim around_the_start(alight_guide *guide)
{
    guide->leg += !options_indoors(&guide->options) &&
                  guide->searched_s > (looks_sideways(guide) ? 2.0 : 1.0) * AIM_LOOK_AROUND_S;
    return around(guide, level_of(guide->home_m));
}

/* Glances to both sides of it, and then goes round it. Indoors it stays where it came to, since
 * there may be a wall anywhere else. */
static aim by_the_flag(const alight_guide *guide)
{
    const vec2 flag_m = level_of(guide->flag.point_m);
    const double bearing_deg = level_bearing_deg(level_of(guide->at_m), flag_m);
    const bool circles = !options_indoors(&guide->options) &&
                         (guide->searched_s > glance_s || !looks_sideways(guide));
    const vec2 back_m =
        level_toward(bearing_deg - (circles ? circling_deg : 0.0), vantage_flag_m(guide));
    aim wanted = aim_at(guide, options_indoors(&guide->options) ? level_of(guide->flag.reached_m)
                                                                : vec2_sub(flag_m, back_m));
    if (looks_sideways(guide))
        wanted.facing_deg =
            bearing_deg +
            (circles ? 0.0 : glance_deg * sin(2.0 * M_PI * guide->searched_s / glance_s));
    return wanted;
}

/* A pad that may come free is a better hope than a flight among trees. */
static aim by_the_vetoed_pad(alight_guide *guide)
{
    aim wanted = around(guide, guide->vetoed_pad_m);
    wanted.speed_mps = fmin(wanted.speed_mps, exploring_mps(guide));
    return wanted;
}

static aim choose_pattern(alight_guide *guide)
{
    if (guide->flag.reached)
        return by_the_flag(guide);
    if (guide->vetoed_pad_id)
        return by_the_vetoed_pad(guide);
    return guide->leg == 0 ? around_the_start(guide) : in_a_spiral(guide);
}

/* Only once a whole turn has shown no sure flag. */
static bool has_lead(const alight_guide *guide)
{
    return guide->state == ALIGHT_STATE_FIND_FLAG && guide->searched_s > AIM_LOOK_AROUND_S &&
           guide->time_s - guide->flag.lead_s < lead_s &&
           vec2_distance(level_of(guide->at_m), guide->flag.lead_m) > vantage_flag_m(guide) + 0.5;
}

aim search_aim(alight_guide *guide)
{
    guide->searched_s += guide->step_s;
    if (has_lead(guide))
        return flag_aim(guide, guide->flag.lead_m);
    aim wanted = choose_pattern(guide);
    if (looks_sideways(guide))
        wanted.tilt_deg = guide->flag.reached ? VANTAGE_TILT_DEG : vantage_far_tilt_deg(guide);
    return aim_travelling(guide, wanted);
}

bool search_is_spent(const alight_guide *guide)
{
    if (guide->flag.reached || guide->vetoed_pad_id)
        return guide->searched_s > longest_nearby_s;
    if (options_indoors(&guide->options))
        return guide->searched_s > longest_indoors_s;
    if (guide->searched_s > longest_search_s)
        return true;

    return guide->leg > 4 &&
           level_length(corner_of(guide, guide->leg - 1)) > guide->options.search_radius_m;
}
