#include "guide/states.h"

#include "guide/attempt.h"
#include "guide/flag.h"
#include "guide/search.h"
#include "guide/steer.h"
#include "guide/vantage.h"

static const double longest_take_off_s = 20.0, longest_deaf_s = 5.0, longest_landing_s = 30.0;
static const double calm_after_person_s = 1.0, calm_s = 0.3;
/* Someone far off must be seen to stand, or to go, before the camera turns away from them. */
static const double watching_s = 3.0;
static const double lapse_s = 1.0;  /* a cleared site may be in doubt this long before a new look */
static const double finish_m = 3.0; /* from here it costs less to land than to hand back */
static const double renewal_s = 7.0; /* a survey that shows both sides of the site */
static const double commit_slack_m = 0.03;
static const double stalled_mps = 0.2, longest_stall_s = 5.0;

/* ---- Triggers ---- */

static bool is_offered(const alight_guide *guide)
{
    return guide->has_telemetry && guide->vehicle.mode == ALIGHT_MODE_OFFERED && !guide->barred;
}

static bool is_flying(const alight_guide *guide)
{
    return guide->vehicle.armed && !guide->vehicle.on_ground;
}

static bool has_reserve(const alight_guide *guide)
{
    return !(guide->vehicle.battery <= guide->options.battery_reserve);
}

/* A camera that stands still may look frozen, but its frames must come. */
static bool has_frames(const alight_guide *guide)
{
    return guide->time_s - guide->frame_s <= guide->options.max_frame_age_s;
}

static bool may_take_off(const alight_guide *guide)
{
    return is_offered(guide) && guide->options.take_off && guide->vehicle.on_ground &&
           has_reserve(guide) && has_frames(guide);
}

static bool may_take_control(const alight_guide *guide)
{
    return is_offered(guide) && is_flying(guide);
}

static bool is_taken_over(const alight_guide *guide)
{
    const alight_mode mode = guide->vehicle.mode;
    if (guide->vehicle.overridden)
        return true;
    if (guide->state != ALIGHT_STATE_LAND)
        return mode != ALIGHT_MODE_OFFERED;
    return mode == ALIGHT_MODE_OTHER || (guide->was_landing && mode != ALIGHT_MODE_LAND);
}

static bool is_down(const alight_guide *guide)
{
    return !is_flying(guide);
}

/* One that met the ground before Land was asked for is still armed, and must be told to land. */
static bool has_landed(const alight_guide *guide)
{
    return is_down(guide) && (guide->was_landing || !guide->vehicle.armed);
}

static bool is_up(const alight_guide *guide)
{
    return is_flying(guide) && guide->has_telemetry &&
           guide->floor_down_m - guide->at_m.z > 0.75 * steer_take_off_m(guide);
}

static bool take_off_failed(const alight_guide *guide)
{
    return memory_state_s(guide) > longest_take_off_s;
}

static bool land_ignored(const alight_guide *guide)
{
    return !guide->was_landing && memory_state_s(guide) > longest_landing_s;
}

/* The request may not have arrived, and the site must be cleared anew before it is repeated. */
static bool land_unheard(const alight_guide *guide)
{
    return !guide->was_landing && !guide->has_telemetry;
}

static bool is_cleared(const alight_guide *guide)
{
    return guide->site.id && !guide->trouble.reason && guide->site.missing == 0;
}

static bool is_finishing(const alight_guide *guide)
{
    return guide->state == ALIGHT_STATE_DESCEND && is_cleared(guide) &&
           memory_height_m(guide) < finish_m;
}

static bool battery_is_low(const alight_guide *guide)
{
    return !has_reserve(guide) && !is_finishing(guide);
}

static bool time_is_up(const alight_guide *guide)
{
    return guide->time_s - guide->control_s > guide->options.max_flight_s && !is_finishing(guide);
}

static bool blind_too_long(const alight_guide *guide)
{
    return fault_is_blindness(guide->trouble) &&
           (guide->blind_s > guide->options.max_hold_s || guide->deaf_s > longest_deaf_s);
}

static bool in_trouble(const alight_guide *guide)
{
    return guide->trouble.reason != ALIGHT_REASON_NONE;
}

static bool is_calm(const alight_guide *guide)
{
    if (guide->cause.reason != ALIGHT_REASON_PERSON)
        return guide->calm_s >= calm_s;
    const bool watches = guide->sight.person.id && vantage_turns(guide);
    return guide->calm_s >= (watches ? watching_s : calm_after_person_s);
}

/* One that is cleared at last gets the time to be landed on. */
static bool site_is_spent(const alight_guide *guide)
{
    return guide->site.id && guide->site.spent >= (is_cleared(guide) ? 1.5 : 1.0);
}

static bool has_no_site(const alight_guide *guide)
{
    return guide->site.id == 0;
}

static bool has_site(const alight_guide *guide)
{
    return guide->site.id != 0;
}

static bool has_offer(const alight_guide *guide)
{
    return guide->tried < MAX_AVOIDED && attempt_offer(guide) != NULL;
}

static bool wants_flag(const alight_guide *guide)
{
    return guide->options.target == ALIGHT_TARGET_FLAG && !guide->flag.reached;
}

static bool sees_flag(const alight_guide *guide)
{
    return !isnan(guide->flag.point_m.x);
}

static bool flag_is_lost(const alight_guide *guide)
{
    return !sees_flag(guide);
}

/* Or has come as near as it can. */
static bool reached_flag(const alight_guide *guide)
{
    return guide->stalled_s > longest_stall_s ||
           vec2_distance(level_of(guide->at_m), level_of(guide->flag.point_m)) <
               vantage_flag_m(guide) + 1.0;
}

static bool search_is_over(const alight_guide *guide)
{
    return guide->tried >= MAX_AVOIDED || search_is_spent(guide);
}

static bool flag_has_no_pad(const alight_guide *guide)
{
    return guide->flag.reached && guide->tried == 0 && guide->flag.passed_count < MOST_FLAGS &&
           search_is_spent(guide);
}

static bool is_near(const alight_guide *guide)
{
    return guide->site.reached ||
           level_length(vantage_error_m(guide)) < fmax(1.0, 0.15 * memory_height_m(guide));
}

static bool lacks_search(const alight_guide *guide)
{
    return (guide->site.missing & ALIGHT_MISSING_PEOPLE) &&
           guide->sight.time_s - guide->site.searched_s > lapse_s;
}

/* After a long wait the search is renewed while that is cheap, and not near the ground. */
static bool wants_fresh_search(const alight_guide *guide)
{
    return guide->site.stale &&
           (vantage_turns(guide) || memory_height_m(guide) > VANTAGE_OVER_HEADS_M);
}

static bool is_surveyed(const alight_guide *guide)
{
    const bool renewed = vantage_turns(guide) ? guide->site.turn.turned_deg >= 360.0
                                              : memory_state_s(guide) >= renewal_s;
    return is_cleared(guide) && (renewed || !guide->site.stale);
}

static bool lacks_close_look(const alight_guide *guide)
{
    return guide->site.missing && !(guide->site.missing & ALIGHT_MISSING_PEOPLE) &&
           guide->sight.time_s - guide->site.cleared_s > lapse_s;
}

static bool may_sink(const alight_guide *guide)
{
    return is_cleared(guide) && level_length(vantage_error_m(guide)) < vantage_funnel_m(guide);
}

static bool must_not_sink(const alight_guide *guide)
{
    return !is_cleared(guide) ||
           level_length(vantage_error_m(guide)) > 1.5 * vantage_funnel_m(guide);
}

/* Land holds the place where the vehicle comes to rest. It waits a little for a lull, and asks less
 * of it the longer it has waited. */
static bool may_commit(const alight_guide *guide)
{
    const vec2 velocity_mps = {guide->vehicle.north_mps, guide->vehicle.east_mps};
    const vec2 off_m = vec2_sub(level_of(memory_site_m(guide)), level_of(guide->at_m));
    const double spare_m = guide->site.radius_m - guide->limits.radius_m;
    const double first_m = guide->site.on_pad ? 0.025 : between(0.5 * spare_m, 0.075, 0.3);
    const double most_m = guide->site.on_pad ? 0.15 : between(spare_m, 0.15, 0.3);
    const double allowed_m = fmin(first_m + 0.02 * guide->hovered_s, most_m);
    return is_cleared(guide) &&
           memory_height_m(guide) <= guide->options.commit_height_m + commit_slack_m &&
           vec2_distance(off_m, vec2_scale(velocity_mps, 0.25)) < allowed_m;
}

/* ---- Actions ---- */

static void take_control(alight_guide *guide)
{
    guide->control_s = guide->time_s;
    guide->home_m = guide->at_m;
    guide->home_yaw_deg = guide->vehicle.yaw_deg;
    guide->level_down_m = guide->at_m.z;
}

static void leave_ground(alight_guide *guide)
{
    take_control(guide);
    guide->floor_down_m = guide->ground_down_m = guide->at_m.z;
    guide->ground_measured = true;
    guide->ground_at_m = level_of(guide->at_m);
}

static void take_offer(alight_guide *guide)
{
    attempt_begin(guide, attempt_offer(guide));
}

static void reach_site(alight_guide *guide)
{
    guide->site.reached = true;
}

static void end_survey(alight_guide *guide)
{
    guide->site.stale = false;
    guide->site.turn.turned_deg = 0.0;
}

/* ---- The table ---- */

#define IN(state) (1U << ALIGHT_STATE_##state)
#define AT_SITE (IN(APPROACH) | IN(SURVEY) | IN(INSPECT) | IN(CENTRE) | IN(DESCEND))
#define UNDER_WAY (IN(FIND_FLAG) | IN(TO_FLAG) | IN(SEARCH) | AT_SITE)
#define IN_THE_AIR (UNDER_WAY | IN(HOLD))
#define IN_CONTROL (IN(TAKE_OFF) | IN_THE_AIR | IN(LAND))
#define TO(state, reason) ALIGHT_STATE_##state, ALIGHT_REASON_##reason

/* The first row that applies is taken. */
static const struct transition {
    unsigned from;
    bool (*trigger)(const alight_guide *guide);
    alight_state to;
    alight_reason reason;
    void (*action)(alight_guide *guide);
} table[] = {
    {IN(LAND), has_landed, TO(LANDED, NONE), NULL},
    {IN_CONTROL, is_taken_over, TO(OVERRIDDEN, TAKEOVER), NULL},
    {IN(LAND), land_unheard, TO(HOLD, NONE), NULL},
    {IN(LAND), land_ignored, TO(HANDED_BACK, TIME), NULL},

    {IN(STANDBY), may_take_off, TO(TAKE_OFF, NONE), leave_ground},
    {IN(STANDBY), may_take_control, TO(SEARCH, NONE), take_control},
    {IN(TAKE_OFF), is_up, TO(SEARCH, NONE), NULL},
    {IN(TAKE_OFF), take_off_failed, TO(HANDED_BACK, ON_GROUND), NULL},

    {IN(DESCEND), is_down, TO(LAND, NONE), NULL},
    {IN_THE_AIR, is_down, TO(HANDED_BACK, ON_GROUND), NULL},
    {IN_THE_AIR, battery_is_low, TO(HANDED_BACK, BATTERY), NULL},
    {IN_THE_AIR, time_is_up, TO(HANDED_BACK, TIME), NULL},
    {IN(HOLD), blind_too_long, TO(HANDED_BACK, NONE), NULL},
    {AT_SITE | IN(HOLD), site_is_spent, TO(SEARCH, NONE), attempt_give_up},
    {AT_SITE | IN(HOLD), attempt_is_outdone, TO(SEARCH, NONE), attempt_leave},
    {UNDER_WAY, in_trouble, TO(HOLD, NONE), NULL},
    {IN(HOLD), is_calm, TO(APPROACH, NONE), NULL},
    {AT_SITE, has_no_site, TO(SEARCH, NONE), NULL},

    {IN(SEARCH), wants_flag, TO(FIND_FLAG, NONE), NULL},
    {IN(FIND_FLAG), sees_flag, TO(TO_FLAG, NONE), NULL},
    {IN(FIND_FLAG), search_is_over, TO(HANDED_BACK, NO_FLAG), NULL},
    {IN(TO_FLAG), flag_is_lost, TO(FIND_FLAG, NONE), NULL},
    {IN(TO_FLAG), reached_flag, TO(SEARCH, NONE), flag_arrive},

    {IN(SEARCH), has_site, TO(APPROACH, NONE), NULL},
    {IN(SEARCH), has_offer, TO(APPROACH, NONE), take_offer},
    {IN(SEARCH), flag_has_no_pad, TO(FIND_FLAG, NO_TARGET), flag_pass_over},
    {IN(SEARCH), search_is_over, TO(HANDED_BACK, NO_TARGET), NULL},
    {IN(APPROACH), is_near, TO(CENTRE, NONE), reach_site},
    {IN(CENTRE), wants_fresh_search, TO(SURVEY, NONE), NULL},
    {IN(INSPECT) | IN(CENTRE), lacks_search, TO(SURVEY, NONE), NULL},
    {IN(SURVEY) | IN(CENTRE), lacks_close_look, TO(INSPECT, NONE), end_survey},
    {IN(SURVEY), is_surveyed, TO(CENTRE, NONE), end_survey},
    {IN(INSPECT), is_cleared, TO(CENTRE, NONE), NULL},
    {IN(CENTRE), may_sink, TO(DESCEND, NONE), NULL},
    {IN(DESCEND), must_not_sink, TO(CENTRE, NONE), NULL},
    {IN(DESCEND), may_commit, TO(LAND, NONE), NULL},
};

enum { ROWS = sizeof table / sizeof *table };

static const struct transition *first_to_fire(const alight_guide *guide)
{
    for (const struct transition *row = table; row < table + ROWS; row++)
        if ((row->from & 1U << guide->state) && row->trigger(guide))
            return row;
    return NULL;
}

static alight_reason why_standing_by(const alight_guide *guide)
{
    if (!guide->has_telemetry)
        return ALIGHT_REASON_NO_TELEMETRY;
    if (!is_offered(guide))
        return ALIGHT_REASON_NOT_OFFERED;
    if (!guide->options.take_off || !guide->vehicle.on_ground)
        return ALIGHT_REASON_ON_GROUND;
    return has_reserve(guide) ? ALIGHT_REASON_NO_PICTURES : ALIGHT_REASON_BATTERY;
}

/* A hold keeps its last cause while it calms down, and a search says what ended the last try. */
static fault explain(const alight_guide *guide)
{
    switch (guide->state) {
    case ALIGHT_STATE_STANDBY:
        return (fault){why_standing_by(guide), ALIGHT_WHY_NONE};
    case ALIGHT_STATE_HOLD:
        return in_trouble(guide) ? guide->trouble : guide->cause;
    case ALIGHT_STATE_SEARCH:
        return guide->last_refusal;
    case ALIGHT_STATE_CENTRE:
        return (fault){is_cleared(guide) ? ALIGHT_REASON_OFF_CENTRE : ALIGHT_REASON_NOT_CLEARED,
                       ALIGHT_WHY_NONE};
    default:
        return guide->cause;
    }
}

static fault cause_of(const alight_guide *guide, const struct transition *row)
{
    if (row->reason == ALIGHT_REASON_NO_TARGET && guide->last_refusal.reason)
        return guide->last_refusal;
    if (row->reason == ALIGHT_REASON_NONE && row->to == ALIGHT_STATE_HANDED_BACK)
        return guide->trouble;
    return (fault){row->reason, ALIGHT_WHY_NONE};
}

/* Whether the search for people may expire on the way down. */
static bool search_grows_old(const alight_guide *guide)
{
    const bool holds = guide->state == ALIGHT_STATE_HOLD;
    if (vantage_turns(guide))
        return holds && guide->time_s - guide->site.turn.began_s + aim_descent_s(guide) >
                            guide->limits.search_lifetime_s;
    return holds ? memory_state_s(guide) > renewal_s
                 : guide->state != ALIGHT_STATE_SURVEY && lacks_search(guide);
}

static void count_time(alight_guide *guide)
{
    const bool at_commit =
        memory_height_m(guide) <= guide->options.commit_height_m + 3.0 * commit_slack_m;
    guide->hovered_s = at_commit ? guide->hovered_s + guide->step_s : 0.0;
    guide->deaf_s = guide->has_telemetry ? 0.0 : guide->deaf_s + guide->step_s;
    const vec3 asked_mps = {guide->last.north_mps, guide->last.east_mps, guide->last.down_mps};
    const bool stalls = guide->state == ALIGHT_STATE_TO_FLAG && vec3_norm(asked_mps) < stalled_mps;
    guide->stalled_s = stalls ? guide->stalled_s + guide->step_s : 0.0;
    if (guide->state == ALIGHT_STATE_HOLD && fault_is_blindness(guide->trouble))
        guide->blind_s += guide->step_s;
    if (guide->state == ALIGHT_STATE_LAND && guide->vehicle.mode == ALIGHT_MODE_LAND)
        guide->was_landing = true;
    if (guide->site.id && guide->site.on_pad && guide->site.searched_s > -INFINITY &&
        search_grows_old(guide))
        guide->site.stale = true;
    attempt_spend(guide);
}

void states_advance(alight_guide *guide)
{
    count_time(guide);
    for (int hop = 0; hop < ROWS; hop++) {
        const struct transition *row = first_to_fire(guide);
        if (!row)
            break;
        if (row->action)
            row->action(guide);
        guide->state = row->to;
        guide->cause = cause_of(guide, row);
        guide->entered_s = guide->time_s;
    }
    guide->cause = explain(guide);
}
