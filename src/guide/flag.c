#include "guide/flag.h"

#include "guide/vantage.h"

static const double same_flag_m = 3.0, fresh_s = 1.0, stale_s = 3.0;

static bool was_passed(const flag_hunt *hunt, int id)
{
    for (int i = 0; i < hunt->passed_count; i++)
        if (hunt->passed_ids[i] == id)
            return true;
    return false;
}

/* It keeps to its choice, unless that has gone from view and another is in it. Once reached, the
 * flag is a pole to keep clear of, and only a sighting at its place moves it. */
static const alight_mark *choose(const alight_guide *guide)
{
    const flag_hunt *hunt = &guide->flag;
    const alight_mark *flags = guide->sight.flags, *best = NULL;
    double least_s = INFINITY;
    for (const alight_mark *flag = flags; flag < flags + ALIGHT_SIGHT_MARKS; flag++) {
        const double age_s = flag->unseen_s - (flag->id == hunt->id ? stale_s : 0.0);
        const bool there =
            vec2_distance(level_of(mark_point(flag)), level_of(hunt->point_m)) < same_flag_m;
        if (mark_is_placed(flag) && flag->confirmed && !was_passed(hunt, flag->id) &&
            (there || !hunt->reached) && age_s < least_s) {
            best = flag;
            least_s = age_s;
        }
    }
    return best;
}

static void note_lead(flag_hunt *hunt, const alight_mark *mark, double time_s)
{
    const vec2 point_m = level_of(mark_point(mark));
    if (mark_is_placed(mark) && mark->unseen_s == 0.0 && !was_passed(hunt, mark->id) &&
        (time_s - hunt->lead_s > fresh_s || vec2_distance(point_m, hunt->lead_m) < same_flag_m)) {
        hunt->lead_m = point_m;
        hunt->lead_s = time_s;
    }
}

void flag_see(alight_guide *guide)
{
    flag_hunt *hunt = &guide->flag;
    const alight_mark *flag = choose(guide);
    if (flag) {
        hunt->id = flag->id;
        hunt->point_m = mark_point(flag);
        hunt->radius_m = between(flag->radius_m, 0.2, 1.5);
    } else if (!hunt->reached) {
        hunt->point_m = (vec3){NAN, NAN, NAN};
    }
    for (int i = 0; i < ALIGHT_SIGHT_MARKS; i++) {
        note_lead(hunt, &guide->sight.flags[i], guide->sight.time_s);
        note_lead(hunt, &guide->sight.pads[i], guide->sight.time_s);
    }
}

static void search_afresh(alight_guide *guide)
{
    guide->searched_s = 0.0;
    guide->leg = 0;
}

void flag_arrive(alight_guide *guide)
{
    guide->flag.reached = true;
    guide->flag.reached_m = guide->at_m;
    search_afresh(guide);
}

void flag_pass_over(alight_guide *guide)
{
    flag_hunt *hunt = &guide->flag;
    hunt->passed_ids[hunt->passed_count++] = hunt->id;
    hunt->reached = false;
    hunt->point_m = (vec3){NAN, NAN, NAN};
    search_afresh(guide);
}

aim flag_aim(alight_guide *guide, vec2 flag_m)
{
    const vec2 at_m = level_of(guide->at_m);
    const double bearing_deg = level_bearing_deg(at_m, flag_m);
    const double short_m = fmin(vantage_flag_m(guide), vec2_distance(at_m, flag_m));
    aim wanted = aim_at(guide, vec2_sub(flag_m, level_toward(bearing_deg, short_m)));
    if (guide->options.tilting || options_looks_ahead(&guide->options))
        wanted.facing_deg = bearing_deg;
    wanted.tilt_deg = vantage_far_tilt_deg(guide);
    return aim_travelling(guide, wanted);
}
