#include "guide/descent.h"

#include "guide/vantage.h"

static const double survey_dps = 55.0, survey_pause_s = 3.0;
static const double turn_slack_deg = 25.0, longest_break_s = 10.0;
static const double widest_orbit_m = 4.0, widening_mps = 0.5;
static const double last_mps = 0.25; /* as it reaches the commit height */
static const double steady_s = 1.0;  /* a hold stays level this long, */
/* and this long for one who may be a bush, if it is out of reach. */
static const double doubting_s = 4.0, out_of_reach_m = 2.5;
static const double most_back_m = 1.2;
/* A camera that looks ahead shows one side of a site for this long, and then goes round it. */
static const double one_side_s = 7.0, rounding_deg = 30.0;
static const double tilt_slack_deg = 18.0; /* a tilting camera rests while the site is this near */

static vec2 site_m(const alight_guide *guide)
{
    return level_of(memory_site_m(guide));
}

static double site_distance_m(const alight_guide *guide)
{
    return vec2_distance(site_m(guide), level_of(guide->at_m));
}

/* Turns the camera to the site, from the side that was chosen. */
static aim watching(const alight_guide *guide, aim wanted)
{
    const double away_m = site_distance_m(guide), height_m = memory_height_m(guide);
    const double bearing_deg = level_bearing_deg(level_of(guide->at_m), site_m(guide));
    const bool far = away_m > fmax(0.8 * height_m, 1.0);
    const double tilt_deg = atan2(away_m, fmax(height_m, 1.0)) / RAD_PER_DEG - tilt_slack_deg;
    if (options_looks_ahead(&guide->options))
        wanted.facing_deg = far ? bearing_deg : guide->site.facing_deg;
    if (guide->options.tilting && guide->state == ALIGHT_STATE_APPROACH && tilt_deg > 0.0) {
        wanted.facing_deg = tilt_deg > 0.5 * tilt_slack_deg ? bearing_deg : NAN;
        wanted.tilt_deg = tilt_deg;
    }
    return wanted;
}

aim descent_centre(alight_guide *guide)
{
    aim wanted = aim_at(guide, vec2_add(level_of(guide->at_m), vantage_error_m(guide)));
    wanted.moving_mps = guide->site.place.creep_mps;
    wanted.speed_mps = fmin(wanted.speed_mps, 0.5 + 0.2 * fmax(memory_height_m(guide), 0.0));
    return watching(guide, wanted);
}

aim descent_approach(alight_guide *guide)
{
    return aim_travelling(guide, descent_centre(guide));
}

/* Sinks along the way down toward a height, the slower the farther off that way it is. */
static aim sink_toward(alight_guide *guide, double goal_m)
{
    aim wanted = descent_centre(guide);
    const double height_m = memory_height_m(guide);
    const double off = level_length(vantage_error_m(guide)) / vantage_funnel_m(guide);
    wanted.down_mps = aim_down_mps(guide, goal_m);
    if (wanted.down_mps > 0.0)
        wanted.down_mps *= between(2.5 - 2.0 * off, 0.0, 1.0);
    const double step_s = 0.1;
    const vec2 glide_m = vec2_sub(vantage_glide_m(guide, height_m - step_s * wanted.down_mps),
                                  vantage_glide_m(guide, height_m));
    wanted.moving_mps = vec2_add(wanted.moving_mps, vec2_scale(glide_m, 1.0 / step_s));
    return wanted;
}

aim descent_sink(alight_guide *guide)
{
    const double commit_m = guide->options.commit_height_m, height_m = memory_height_m(guide);
    return sink_toward(guide, height_m > commit_m + 0.05 ? commit_m - last_mps : commit_m);
}

aim descent_land(alight_guide *guide)
{
    aim wanted = descent_centre(guide);
    wanted.down_mps = last_mps;
    return wanted;
}

/* A guessed height is good enough to climb by, and never to sink by. */
static double surveying_down_mps(const alight_guide *guide, double goal_m)
{
    const double down_mps = aim_down_mps(guide, goal_m);
    if (guide->ground_measured)
        return down_mps;
    return memory_height_m(guide) < VANTAGE_OVER_HEADS_M ? fmin(down_mps, 0.0) : 0.0;
}

/* Circles with the site in the middle of the picture, which the wind tips aside, and all within
 * room_m of its axis. It sinks only inside that room. */
static aim circle_site(alight_guide *guide, double radius_m, double room_m, double goal_m)
{
    radius_m = fmin(radius_m, room_m);
    const vec2 aside_m = vec2_scale(guide->lean, -memory_height_m(guide));
    aim wanted = aim_around(
        guide, vec2_add(site_m(guide), level_within(aside_m, room_m - radius_m)), radius_m);
    wanted.down_mps = surveying_down_mps(guide, goal_m);
    if (site_distance_m(guide) > room_m + 0.4)
        wanted.down_mps = fmin(wanted.down_mps, 0.0);
    return wanted;
}

static double survey_m(const alight_guide *guide)
{
    return vantage_survey_m(guide, guide->site.place.point_m.z - guide->level_down_m);
}

/* A pad lies in the open, and the way around it is watched. Bare ground is known only as far as it
 * was measured to be clear. Either is left only from well up. */
static double survey_room_m(const alight_guide *guide)
{
    const double height_m = memory_height_m(guide);
    if (options_indoors(&guide->options))
        return fmin(AIM_INDOOR_ORBIT_M, vantage_room_m(guide));
    const bool above = guide->site.on_pad
                           ? height_m > fmin(VANTAGE_OVER_HEADS_M, 0.8 * survey_m(guide))
                           : fmax(guide->at_m.z, guide->site.place.point_m.z - survey_m(guide)) <
                                 guide->level_down_m + 1.0;
    return above ? widest_orbit_m : fmin(vantage_room_m(guide), widest_orbit_m);
}

static bool is_turning(const alight_guide *guide)
{
    const survey_turn *turn = &guide->site.turn;
    return turn->turned_deg > 0.0 && turn->turned_deg < 360.0 &&
           guide->time_s - turn->time_s <= longest_break_s;
}

/* One turn over the site, and then a look at it, which is when the scanner answers. A pad that is
 * not proven, or was searched just now, is looked at first. After a short hold the turn goes on
 * from where it was. */
static aim survey_by_turning(alight_guide *guide)
{
    survey_turn *turn = &guide->site.turn;
    const double goal_m = fmin(survey_m(guide), guide->options.ceiling_m - 0.2);
    const double looking_deg = guide->vehicle.yaw_deg + options_azimuth_deg(&guide->options);
    if (guide->time_s - turn->time_s > longest_break_s ||
        turn->turned_deg > 360.0 + survey_dps * survey_pause_s)
        turn->turned_deg = 0.0;
    turn->time_s = guide->time_s;
    aim wanted = descent_centre(guide);
    wanted.down_mps = surveying_down_mps(guide, goal_m);
    const bool lapsed =
        !guide->site.stale && guide->time_s - guide->site.searched_s < longest_break_s;
    if (turn->turned_deg == 0.0 && (lapsed || (guide->site.missing & ALIGHT_MISSING_PAD)) &&
        memory_state_s(guide) < survey_pause_s)
        return wanted;
    if (turn->turned_deg < 270.0)
        wanted.point_m = site_m(guide);
    if (turn->turned_deg == 0.0) {
        turn->from_deg = looking_deg;
        turn->began_s = guide->time_s;
        if (site_distance_m(guide) > 0.6 || !(fabs(memory_height_m(guide) - goal_m) < 0.5))
            return wanted;
    }
    const double behind_deg = remainder(turn->from_deg + turn->turned_deg - looking_deg, 360.0);
    const bool keeps_up = fabs(behind_deg) < turn_slack_deg;
    if (keeps_up || turn->turned_deg >= 360.0)
        turn->turned_deg += survey_dps * guide->step_s;
    if (turn->turned_deg < 360.0) {
        wanted.facing_deg = keeps_up ? NAN : turn->from_deg + turn->turned_deg;
        wanted.turn_dps = survey_dps;
        wanted.tilt_deg = VANTAGE_TILT_DEG;
    }
    return wanted;
}

/* The circle widens for as long as that is not enough, which also gives the scanner its scale. */
aim descent_survey(alight_guide *guide)
{
    if (vantage_turns(guide))
        return survey_by_turning(guide);
    const double room_m = survey_room_m(guide);
    const double radius_m = vantage_survey_orbit_m(guide, widening_mps * memory_state_s(guide));
    aim wanted = circle_site(guide, fmin(radius_m, 0.8 * room_m), room_m, survey_m(guide));
    wanted.travels = room_m > vantage_room_m(guide);
    return wanted;
}

/* Low enough to see small obstacles, and lower the longer that takes, while the disc still fits. */
static double inspection_m(const alight_guide *guide, double radius_m)
{
    const double fitting_m =
        (guide->limits.radius_m + options_margin_m(&guide->options) + 1.1 * radius_m) /
        between(guide->sight.half_view, 0.1, 1.5);
    const double share = between(0.85 - 0.02 * memory_state_s(guide), 0.5, 1.0);
    return fmax(fmax(share * vantage_relief_m(guide), fitting_m), vantage_pad_m(guide));
}

aim descent_inspect(alight_guide *guide)
{
    const double room_m = fmin(vantage_room_m(guide), 2.0), radius_m = fmin(room_m, 1.0);
    aim wanted = guide->site.on_pad
                     ? sink_toward(guide, vantage_pad_m(guide))
                     : circle_site(guide, radius_m, room_m, inspection_m(guide, radius_m));
    if ((guide->site.missing & ALIGHT_MISSING_PEOPLE) || !guide->ground_measured)
        wanted.down_mps = fmin(wanted.down_mps, 0.0);
    return wanted;
}

static double standing_back_m(const alight_guide *guide)
{
    return fmin(most_back_m, vantage_room_m(guide));
}

/* A place is seen empty only from about as near as it was seen taken, so it leans toward one that
 * is far. A fixed camera is blind below, and stands back from one that is near. */
static aim facing_person(const alight_guide *guide, aim wanted, vec2 person_m)
{
    const vec2 at_m = level_of(guide->at_m);
    const double height_m = memory_height_m(guide);
    const double toward_m =
        between(vec2_distance(site_m(guide), person_m) - height_m,
                guide->options.tilting ? 0.0 : -standing_back_m(guide), vantage_room_m(guide));
    if (site_distance_m(guide) < height_m)
        wanted.point_m = vec2_add(
            site_m(guide), level_toward(level_bearing_deg(site_m(guide), person_m), toward_m));
    wanted.facing_deg = level_bearing_deg(at_m, person_m);
    wanted.tilt_deg = fmin(atan2(vec2_distance(at_m, person_m), height_m) / RAD_PER_DEG,
                           vantage_far_tilt_deg(guide));
    return wanted;
}

/* Climbs away. Someone who has left the picture vetoes until their last place is seen empty, so
 * once it is well up it shows the camera that place. */
static aim wait_for_person(alight_guide *guide)
{
    const alight_mark *person = &guide->sight.person;
    const vec2 person_m = level_of(mark_point(person));
    const double goal_m = vantage_survey_m(guide, INFINITY), height_m = memory_height_m(guide);
    aim wanted = descent_centre(guide);
    const bool doubted = person->id && !person->confirmed;
    if (!doubted || height_m < out_of_reach_m || memory_state_s(guide) > doubting_s)
        wanted.down_mps = aim_down_mps(guide, fmax(goal_m, height_m));
    /* It comes no nearer at head height, but one in doubt can be judged only from nearer. */
    if (height_m < (doubted ? out_of_reach_m + 0.5 : VANTAGE_OVER_HEADS_M) &&
        site_distance_m(guide) > height_m + 1.0)
        wanted.speed_mps = 0.0;
    if (!person->id || !isfinite(level_length(person_m)) || height_m < 0.6 * goal_m)
        return wanted;
    if (vantage_turns(guide))
        return facing_person(guide, wanted, person_m);
    if (height_m > VANTAGE_OVER_HEADS_M) {
        const vec2 toward_m = vec2_scale(vec2_sub(person_m, site_m(guide)), 0.5);
        wanted.travels = guide->site.on_pad || guide->at_m.z < guide->level_down_m + 1.0;
        wanted.point_m = vec2_add(
            wanted.point_m, level_within(toward_m, wanted.travels ? 6.0 : vantage_room_m(guide)));
    }
    return wanted;
}

/* A turn that has begun is finished first. A fault is withdrawn only if the ground is measured
 * again, from about as near. */
aim descent_hold(alight_guide *guide)
{
    if (guide->cause.reason == ALIGHT_REASON_PERSON)
        return wait_for_person(guide);
    if (is_turning(guide))
        return survey_by_turning(guide);
    aim wanted = descent_centre(guide);
    if (memory_state_s(guide) < steady_s || guide->calm_s > 0.0)
        return wanted;
    const double goal_m =
        fmin((guide->site.on_pad ? 0.8 : 0.6) * vantage_relief_m(guide), survey_m(guide));
    if (options_looks_ahead(&guide->options) && guide->cause.reason == ALIGHT_REASON_UNSAFE &&
        memory_state_s(guide) > one_side_s && site_distance_m(guide) < memory_height_m(guide)) {
        wanted.facing_deg = level_bearing_deg(level_of(guide->at_m), site_m(guide));
        wanted.point_m = vec2_sub(
            site_m(guide), level_toward(wanted.facing_deg + rounding_deg, standing_back_m(guide)));
    } else if (memory_height_m(guide) > 0.6 * goal_m) {
        const aim circling =
            aim_around(guide, wanted.point_m, fmin(vantage_room_m(guide), AIM_INDOOR_ORBIT_M));
        wanted.point_m = circling.point_m;
        wanted.moving_mps = circling.moving_mps;
    }
    wanted.down_mps = aim_down_mps(guide, goal_m);
    return wanted;
}
