#include "guide/memory.h"

#include "geometry/attitude.h"
#include "guide/attempt.h"
#include "guide/flag.h"
#include "guide/vantage.h"

static const double stale_motion_s = 0.5, stale_mode_s = 3.0;
static const double lean_lag_s = 3.0, ground_lag_s = 1.0;
static const double least_climb_m = 1.0, same_ground_m = 2.0;

alight_vehicle alight_vehicle_unknown(void)
{
    return (alight_vehicle){.attitude_time_s = NAN,
                            .roll_deg = NAN,
                            .pitch_deg = NAN,
                            .yaw_deg = NAN,
                            .mount_roll_deg = NAN,
                            .mount_pitch_deg = NAN,
                            .mount_yaw_deg = NAN,
                            .position_time_s = NAN,
                            .north_m = NAN,
                            .east_m = NAN,
                            .down_m = NAN,
                            .north_mps = NAN,
                            .east_mps = NAN,
                            .down_mps = NAN,
                            .mode_time_s = NAN,
                            .battery = NAN};
}

void memory_start(alight_guide *guide)
{
    guide->state = guide->options.control ? ALIGHT_STATE_STANDBY : ALIGHT_STATE_ADVISE;
    guide->vehicle = alight_vehicle_unknown();
    guide->time_s = guide->frame_s = guide->sight.time_s = guide->offered_s = NAN;
    guide->floor_down_m = guide->ground_down_m = NAN;
    guide->at_m = guide->flag.point_m = (vec3){NAN, NAN, NAN};
    guide->reset_s = guide->flag.lead_s = -INFINITY;
    guide->last.mount_pitch_deg = guide->options.mount_pitch_deg;
}

/* The frame has jumped under the vehicle. What the pictures placed is found again. */
static void follow_jump(alight_guide *guide, vec3 jump_m)
{
    guide->reset_s = guide->time_s;
    guide->sight.time_s = NAN;
    guide->home_m = vec3_add(guide->home_m, jump_m);
    guide->flag.point_m = vec3_add(guide->flag.point_m, jump_m);
    guide->flag.reached_m = vec3_add(guide->flag.reached_m, jump_m);
    guide->floor_down_m += jump_m.z;
    guide->ground_down_m += jump_m.z;
    guide->ground_at_m = vec2_add(guide->ground_at_m, level_of(jump_m));
    guide->level_down_m += jump_m.z;
    guide->vetoed_pad_m = vec2_add(guide->vetoed_pad_m, level_of(jump_m));
    for (int i = 0; i < guide->avoided_count; i++)
        guide->avoided_m[i] = vec2_add(guide->avoided_m[i], level_of(jump_m));
    guide->site.id = 0;
    guide->flag.lead_s = -INFINITY;
}

static void take_telemetry(alight_guide *guide, const alight_vehicle *v)
{
    const double now_s = guide->time_s, age_s = now_s - v->position_time_s;
    const mat3 ned_from_body =
        attitude_from_euler((euler_angles){v->roll_deg, v->pitch_deg, v->yaw_deg});
    vec3 at_m = vec3_step((vec3){v->north_m, v->east_m, v->down_m},
                          (vec3){v->north_mps, v->east_mps, v->down_mps}, age_s);
    at_m.z += mat3_apply(ned_from_body, options_lens_m(&guide->options)).z;
    const int resets = guide->vehicle.resets;
    guide->vehicle = *v;
    guide->barred = v->overridden || (guide->barred && v->mode == ALIGHT_MODE_OFFERED);
    guide->has_telemetry =
        fabs(age_s) < stale_motion_s && fabs(now_s - v->attitude_time_s) < stale_motion_s &&
        fabs(now_s - v->mode_time_s) < stale_mode_s && isfinite(vec3_norm(at_m) + v->yaw_deg);
    if (!guide->has_telemetry) {
        guide->vehicle.resets = resets; /* a jump is followed once it can be measured */
        return;
    }
    if (v->resets != resets && !isnan(guide->at_m.x))
        follow_jump(guide, vec3_sub(at_m, guide->at_m));
    guide->at_m = at_m;
    const vec2 lean = level_of(mat3_apply(ned_from_body, (vec3){0, 0, 1}));
    guide->lean = vec2_add(guide->lean, vec2_scale(vec2_sub(lean, guide->lean),
                                                   guide->step_s / (guide->step_s + lean_lag_s)));
}

/* A guess is much the same from any height, so in a climb it would lift the ground, and the ceiling
 * with it. */
static bool heeds_guess(const alight_guide *guide, const alight_sight *sight)
{
    const bool climbed = guide->options.control && guide->state != ALIGHT_STATE_STANDBY &&
                         guide->home_m.z - sight->down_m > least_climb_m;
    return !guide->ground_measured && (!climbed || isnan(guide->ground_down_m));
}

static void take_ground(alight_guide *guide, const alight_sight *sight)
{
    const double down_m = sight->down_m + sight->height_m;
    if (!isfinite(down_m) || (!sight->height_measured && !heeds_guess(guide, sight)))
        return;
    const double step_s = sight->time_s - guide->sight.time_s;
    const bool afresh = !(step_s + guide->ground_down_m < INFINITY && step_s >= 0.0) ||
                        sight->height_measured != guide->ground_measured;
    guide->ground_down_m =
        afresh ? down_m : down_m + (guide->ground_down_m - down_m) * exp(-step_s / ground_lag_s);
    guide->ground_measured = sight->height_measured;
    guide->ground_at_m = (vec2){sight->north_m, sight->east_m};
}

double memory_under_m(const alight_guide *guide)
{
    const bool here = vec2_distance(guide->ground_at_m, level_of(guide->at_m)) < same_ground_m;
    return guide->ground_measured && here ? guide->ground_down_m - guide->at_m.z : NAN;
}

static void take_sight(alight_guide *guide, const alight_sight *sight)
{
    if (sight->frame == guide->frame || !(sight->time_s > guide->reset_s))
        return;
    guide->frame = sight->frame;
    guide->frame_s = sight->time_s;
    if (sight->frozen || !isfinite(sight->north_m + sight->east_m + sight->down_m))
        return;
    take_ground(guide, sight);
    guide->sight = *sight;
    if (guide->options.target == ALIGHT_TARGET_FLAG)
        flag_see(guide);
    guide->offered_s = sight->site.id ? fmin(guide->offered_s, sight->time_s) : NAN;
    if (guide->site.id)
        attempt_see(guide);
}

/* From above the survey's height a bin and a person look alike. Down to that height, which is well
 * over heads, one who is not confirmed is a reason to look, and not to wait. */
static fault trouble_at_site(const alight_guide *guide)
{
    const double survey_m = vantage_survey_m(guide, INFINITY);
    const bool too_far = guide->options.control && survey_m > VANTAGE_OVER_HEADS_M &&
                         memory_height_m(guide) > survey_m + 0.5;
    const alight_mark *person = &guide->sight.person;
    const bool doubted = guide->site.refusal.reason == ALIGHT_REASON_PERSON && too_far &&
                         person->id && !person->confirmed;
    return guide->site.id && !doubted ? guide->site.refusal : (fault){0};
}

void memory_update(alight_guide *guide, const alight_guide_input *input)
{
    guide->step_s = between(input->time_s - guide->time_s, 0.0, 1.0);
    guide->time_s = input->time_s;
    take_telemetry(guide, &input->vehicle);
    take_sight(guide, &input->sight);
    if (!guide->has_telemetry)
        guide->trouble = (fault){ALIGHT_REASON_NO_TELEMETRY, ALIGHT_WHY_NONE};
    else if (!(fabs(guide->time_s - guide->sight.time_s) <= guide->options.max_frame_age_s))
        guide->trouble = (fault){ALIGHT_REASON_NO_PICTURES, ALIGHT_WHY_NONE};
    else
        guide->trouble = trouble_at_site(guide);
    guide->calm_s = guide->trouble.reason ? 0.0 : guide->calm_s + guide->step_s;
}
