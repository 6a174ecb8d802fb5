#include "guide/attempt.h"

#include "guide/vantage.h"

static const double beside_flag_m = 6.0;
static const double pole_room_m = 1.8, glide_m = 2.5;
static const double steady_offer_s = 1.0; /* the first candidate is seldom the best */
static const double same_pad_m = 1.0;
static const double brisk_mps = 1.0;   /* of a descent to take a closer look */
static const double stale_pad_s = 5.0; /* each second unseen, up to these, counts as a metre */
static const double agreeing_share = 0.7, agreeing_slack_m = 0.5; /* of two heights */
static const double most_raised_m = 1.5;

static fault fault_of(alight_why why)
{
    switch (why) {
    case ALIGHT_WHY_NONE:
        return (fault){0};
    case ALIGHT_WHY_PERSON:
        return (fault){ALIGHT_REASON_PERSON, why};
    case ALIGHT_WHY_GRAVITY:
    case ALIGHT_WHY_SCALE:
    case ALIGHT_WHY_LENS:
    case ALIGHT_WHY_NO_PARALLAX:
    case ALIGHT_WHY_NO_MATCH:
    case ALIGHT_WHY_TELEMETRY:
    case ALIGHT_WHY_LOST:
        return (fault){ALIGHT_REASON_LOST, why};
    default:
        return (fault){ALIGHT_REASON_UNSAFE, why};
    }
}

static vec3 camera_m(const alight_sight *sight)
{
    return (vec3){sight->north_m, sight->east_m, sight->down_m};
}

/* There is seldom a second pad. One that was given up for vetoes is tried again once it has none.
 */
static bool has_recovered(const alight_guide *guide, const alight_mark *mark)
{
    return mark->proven && mark->veto == ALIGHT_WHY_NONE && guide->vetoed_pad_id == mark->id;
}

static bool is_allowed(const alight_guide *guide, const alight_mark *mark)
{
    const vec2 point_m = level_of(mark_point(mark));
    for (int i = 0; i < guide->avoided_count && !has_recovered(guide, mark); i++)
        if (mark->id == guide->avoided_ids[i] ||
            vec2_distance(point_m, guide->avoided_m[i]) < 0.7 * guide->limits.radius_m)
            return false;
    if (guide->options.target == ALIGHT_TARGET_FLAG &&
        !(vec2_distance(point_m, level_of(guide->flag.point_m)) < beside_flag_m))
        return false;
    if (guide->options.target == ALIGHT_TARGET_FLAG && guide->vetoed_pad_id && !mark->proven)
        return false;
    return mark_is_placed(mark) &&
           (!guide->options.control ||
            vec2_distance(point_m, level_of(guide->home_m)) < guide->options.search_radius_m);
}

/* The less, the better. A pad with someone on it is worth waiting for, if there is no other. */
static int grade_of(bool vetoed, bool proven)
{
    return 2 * vetoed + !proven;
}

static int pad_grade(const alight_mark *pad)
{
    return grade_of(pad->veto != ALIGHT_WHY_NONE, pad->proven);
}

static const alight_mark *best_pad(const alight_guide *guide)
{
    const bool by_flag = guide->options.target == ALIGHT_TARGET_FLAG;
    const vec2 from_m = level_of(by_flag ? guide->flag.point_m : guide->at_m);
    const alight_mark *best = NULL;
    double least = INFINITY;
    for (const alight_mark *pad = guide->sight.pads; pad < guide->sight.pads + ALIGHT_SIGHT_MARKS;
         pad++) {
        const double cost = vec2_distance(level_of(mark_point(pad)), from_m) +
                            fmin(pad->unseen_s, stale_pad_s) + 1e4 * pad_grade(pad);
        if (pad->confirmed && is_allowed(guide, pad) && pad->veto != ALIGHT_WHY_NOT_A_PAD &&
            pad->veto != ALIGHT_WHY_LOST && cost < least) {
            best = pad;
            least = cost;
        }
    }
    return best;
}

bool attempt_is_outdone(const alight_guide *guide)
{
    const attempt *site = &guide->site;
    const alight_mark *pad = site->id && site->on_pad && !site->proven ? best_pad(guide) : NULL;
    return pad && pad->proven && pad->id != site->id &&
           pad_grade(pad) < grade_of(site->refusal.reason != ALIGHT_REASON_NONE, false);
}

const alight_mark *attempt_offer(const alight_guide *guide)
{
    const alight_sight *sight = &guide->sight;
    if (guide->trouble.reason || sight->held_id != 0)
        return NULL;
    const alight_mark *pad = best_pad(guide);
    if (guide->options.target != ALIGHT_TARGET_SITE || (pad && pad->veto == ALIGHT_WHY_NONE))
        return pad;
    return sight->time_s - guide->offered_s >= steady_offer_s && !sight->site_on_pad &&
                   is_allowed(guide, &sight->site)
               ? &sight->site
               : NULL;
}

/* Straight on, or turned as little as keeps the way down clear of the pole. */
static double choose_facing_deg(const alight_guide *guide, vec2 site_m)
{
    const vec2 at_m = level_of(guide->at_m),
               pole_m = vec2_sub(level_of(guide->flag.point_m), site_m);
    const double straight_deg = vec2_distance(at_m, site_m) > 1.0
                                    ? level_bearing_deg(at_m, site_m)
                                    : guide->vehicle.yaw_deg + options_azimuth_deg(&guide->options);
    const double turns_deg[] = {0, 30, -30, 60, -60, 90, -90};
    for (size_t i = 0; i < sizeof turns_deg / sizeof *turns_deg; i++) {
        const vec2 back = level_toward(straight_deg + turns_deg[i], -1.0);
        const vec2 nearest_m = vec2_scale(back, between(level_dot(pole_m, back), 0.0, glide_m));
        if (!(vec2_distance(nearest_m, pole_m) < fmin(pole_room_m, 0.95 * level_length(pole_m))))
            return straight_deg + turns_deg[i];
    }
    return straight_deg;
}

void attempt_begin(alight_guide *guide, const alight_mark *mark)
{
    const alight_sight *sight = &guide->sight;
    guide->site =
        (attempt){.id = mark->id,
                  .on_pad = mark != &sight->site,
                  .place = follower_start(mark_point(mark), camera_m(sight), sight->time_s),
                  .facing_deg = choose_facing_deg(guide, level_of(mark_point(mark))),
                  .turn.began_s = NAN,
                  .cleared_s = -INFINITY,
                  .searched_s = -INFINITY};
    attempt_see(guide);
    guide->trouble = guide->site.refusal;
}

/* After a loss the scanner may know the same pad by a new name. A veto is not shed that way. */
static const alight_mark *find_own_pad(const alight_guide *guide)
{
    const alight_mark *own = NULL, *twin = NULL;
    for (const alight_mark *pad = guide->sight.pads; pad < guide->sight.pads + ALIGHT_SIGHT_MARKS;
         pad++) {
        if (pad->id == guide->site.id)
            own = pad;
        else if (pad->confirmed && mark_is_placed(pad) && pad->unseen_s == 0.0 &&
                 vec2_distance(level_of(mark_point(pad)), level_of(memory_site_m(guide))) <
                     fmax(same_pad_m, guide->site.radius_m))
            twin = pad;
    }
    if (!twin || !own || own->veto == ALIGHT_WHY_LOST)
        return twin ? twin : own;
    return own->veto == ALIGHT_WHY_NONE && own->unseen_s > 1.0 && pad_grade(twin) <= pad_grade(own)
               ? twin
               : own;
}

/* One false match can place a site metres under the ground, or over it. A raised pad does stand
 * over ground that was measured earlier, so only this frame can say that it is in the air. */
static bool is_misplaced(const alight_guide *guide)
{
    const double height_m = memory_height_m(guide);
    const bool buried = memory_under_m(guide) <
                        fmin(agreeing_share * (height_m - agreeing_slack_m), vantage_pad_m(guide));
    const bool afloat = height_m < guide->options.commit_height_m + agreeing_slack_m &&
                        guide->sight.height_measured &&
                        guide->sight.height_m - height_m > most_raised_m;
    return guide->site.reached && (buried || afloat);
}

void attempt_see(alight_guide *guide)
{
    const alight_sight *sight = &guide->sight;
    attempt *site = &guide->site;
    const alight_mark *mark = site->on_pad ? find_own_pad(guide) : &sight->site;
    /* The scanner's choice had moved on before it was asked to hold it. */
    if (!site->on_pad && mark->id != site->id && sight->held_id == 0 && !sight->site_on_pad &&
        is_allowed(guide, mark)) {
        site->id = mark->id;
        site->place = follower_start(mark_point(mark), camera_m(sight), sight->time_s);
    }
    site->missing = ALIGHT_MISSING_PEOPLE;
    if (!mark || !mark_is_placed(mark) || (!site->on_pad && mark->id != site->id)) {
        site->refusal =
            fault_of(!site->on_pad && sight->why_no_site ? sight->why_no_site : ALIGHT_WHY_LOST);
        return;
    }
    site->id = mark->id;
    site->proven = mark->proven;
    site->radius_m = between(mark->radius_m, 0.0, 100.0);
    site->shown_s = sight->time_s - mark->unseen_s;
    site->refusal = fault_of(mark->veto);
    follower_see(&site->place, mark_point(mark), camera_m(sight), sight->time_s,
                 mark->unseen_s == 0.0);
    if (sight->site.id == site->id)
        site->missing = (unsigned)sight->site_missing;
    else if (sight->held_id == site->id && !site->refusal.reason)
        site->refusal = fault_of(sight->why_no_site);
    if (!site->refusal.reason && is_misplaced(guide))
        site->refusal = fault_of(ALIGHT_WHY_LOST);
    if (site->missing == 0 && !site->refusal.reason)
        site->cleared_s = sight->time_s;
    if (!(site->missing & ALIGHT_MISSING_PEOPLE))
        site->searched_s = sight->time_s;
}

/* How long the site would be kept if it stayed as it is. Bare ground has neighbours to turn to, and
 * a pad may be the only one. A descent earns patience back; to a pad, half of it at once. */
static double patience_s(const alight_guide *guide)
{
    const attempt *site = &guide->site;
    const double longest_s = guide->options.max_hold_s;
    switch (guide->trouble.reason) {
    case ALIGHT_REASON_PERSON:
        return site->on_pad ? longest_s : 0.5 * longest_s;
    case ALIGHT_REASON_UNSAFE:
        if (guide->trouble.why == ALIGHT_WHY_NOT_A_PAD)
            return 0.5;
        return site->on_pad ? longest_s : fmin(longest_s, 4.0);
    case ALIGHT_REASON_LOST:
        return fmin(longest_s, site->on_pad && !site->proven ? 2.0 : 10.0);
    case ALIGHT_REASON_NONE:
        if (site->missing == ALIGHT_MISSING_PAD &&
            memory_height_m(guide) < vantage_pad_m(guide) + 0.5)
            return 8.0;
        if (site->missing && guide->state != ALIGHT_STATE_APPROACH &&
            guide->last.down_mps < brisk_mps)
            return site->on_pad ? 80.0 : 35.0;
        return guide->state == ALIGHT_STATE_DESCEND && guide->hovered_s == 0.0 ? -60.0 : 90.0;
    default:
        return INFINITY;
    }
}

void attempt_spend(alight_guide *guide)
{
    attempt *site = &guide->site;
    if (!site->id)
        return;
    const double share = guide->step_s / patience_s(guide);
    site->spent = fmax(site->spent + share, 0.0);
    if (site->on_pad && share < 0.0)
        site->spent = fmin(site->spent, 0.5);
    site->spent_vetoed += guide->state == ALIGHT_STATE_HOLD ? share : 0.0;
}

void attempt_leave(alight_guide *guide)
{
    guide->offered_s = NAN;
    guide->site.id = 0;
    if (!fault_is_blindness(guide->trouble))
        guide->trouble = (fault){0};
}

/* A pad that was only lost may be found again. */
void attempt_give_up(alight_guide *guide)
{
    attempt *site = &guide->site;
    const alight_reason idle = site->missing ? ALIGHT_REASON_NOT_CLEARED : ALIGHT_REASON_OFF_CENTRE;
    guide->last_refusal = site->refusal.reason ? site->refusal : (fault){idle, ALIGHT_WHY_NONE};
    if (!(site->on_pad && site->refusal.reason == ALIGHT_REASON_LOST) &&
        guide->avoided_count < MAX_AVOIDED) {
        guide->avoided_ids[guide->avoided_count] = site->id;
        guide->avoided_m[guide->avoided_count++] = level_of(memory_site_m(guide));
    }
    if (guide->options.target != ALIGHT_TARGET_SITE && site->proven &&
        site->refusal.why != ALIGHT_WHY_NOT_A_PAD && site->refusal.reason != ALIGHT_REASON_LOST &&
        site->spent_vetoed > 0.5) {
        if (!guide->vetoed_pad_id) /* the wait beside it is not renewed by a retry */
            guide->searched_s = 0.0;
        guide->vetoed_pad_id = site->id;
        guide->vetoed_pad_m = level_of(memory_site_m(guide));
    }
    if (!site->on_pad && guide->leg > 0)
        guide->searched_s = 0.0;
    guide->tried++;
    attempt_leave(guide);
}
