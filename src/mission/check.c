#include "mission/check.h"

#include "base/statistics.h"
#include "guide/options.h"
#include "mission/fields.h"
#include "mission/findings.h"
#include "mission/rig.h"

#include <glib.h>

typedef struct {
    const mission_plan *plan;
    mission_rig rig;
    alight_scanner *scanner; /* the watcher's */
    span_cutter *cutter;     /* the watcher's */
    int asked_axis;
    GArray *attitude_rates_hz, *position_rates_hz; /* those above 0 */

    GMutex lock; /* for the rest */
    mounting *turns;
    double first_frame_s, waited_s;
    check_evidence evidence;
} check_run;

/* The scanner shows how long a frame takes, and whether it can be followed. */
static alight_status scan(void *context, const alight_frame *frame, double now_s, alight_seen *seen,
                          alight_error *error)
{
    check_run *run = context;
    const alight_status status = alight_scanner_scan(run->scanner, frame, &seen->result, error);
    if (status != ALIGHT_OK)
        return status;
    const double *turn_rad = seen->result.turn_rad, time_s = frame->pose.time_s;
    const bool frozen = seen->result.why_no_height == ALIGHT_WHY_FROZEN;
    seen->scanned = true;
    picture_span span;
    const bool ends_span = !frozen && spans_cut(run->cutter, frame, &span);
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&run->lock);
    if (ends_span)
        mounting_add_span(run->turns, &span);
    run->first_frame_s = fmin(run->first_frame_s, time_s);
    run->waited_s += now_s - time_s;
    run->evidence.filming_s = time_s - run->first_frame_s;
    run->evidence.frozen += frozen && isnan(turn_rad[0]);
    run->evidence.followed += !isnan(turn_rad[0]);
    return ALIGHT_OK;
}

static void tell(const check_run *run, const char *kind, const char *text)
{
    json_auto_t *event = rig_event(&run->rig, kind, text);
    run->plan->tell(run->plan->context, event);
}

static void on_news(void *context, const char *line)
{
    tell(context, "link", line);
}

static void take_attitudes(check_run *run)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&run->lock);
    for (link_pose pose; link_next_pose(run->rig.link, &pose);)
        mounting_add_attitude(run->turns, pose.time_s, pose.attitude);
}

static void review_settings(check_run *run)
{
    const alight_guide_options *guiding = &run->plan->guiding;
    const settings_use use = {.guide = guiding->control,
                              .range = run->plan->send_range,
                              .gimbal = guiding->tilting,
                              .indoors = options_indoors(guiding),
                              .commit_height_m = guiding->commit_height_m};
    if (run->evidence.setting_count < 0 && link_state(run->rig.link)->connected)
        run->evidence.setting_count = settings_review(run->rig.link, &use, run->evidence.settings);
}

/* Asks for the next motion. True once there is no more to ask. */
static bool coach(check_run *run)
{
    g_mutex_lock(&run->lock);
    const int axis = mounting_lacking_axis(run->turns);
    const bool has_pictures = !isnan(run->first_frame_s);
    g_mutex_unlock(&run->lock);
    if (axis >= 0 && axis != run->asked_axis && has_pictures &&
        link_state(run->rig.link)->connected) {
        g_autofree char *text = g_strdup_printf("Now %s, by about 20 degrees, a few times.",
                                                findings_motion_text(axis));
        tell(run, "prompt", text);
        run->asked_axis = axis;
    }
    return axis < 0;
}

static void note_rate(GArray *rates_hz, double rate_hz)
{
    if (rate_hz > 0.0)
        g_array_append_val(rates_hz, rate_hz);
}

/* One hiccup does not make a link slow. A stream that has stopped has no rate. */
static double usual_rate_hz(GArray *rates_hz, double last_hz)
{
    note_rate(rates_hz, last_hz);
    return last_hz > 0.0 ? quantile(&g_array_index(rates_hz, double, 0), (int)rates_hz->len, 0.5)
                         : last_hz;
}

static void gather(check_run *run)
{
    mission_rig *rig = &run->rig;
    const link_vehicle *vehicle = link_state(rig->link);
    const double end_s = rig->began_s + run->plan->check_s;
    bool turned = false;
    for (double coach_s = rig->began_s; !(turned && run->evidence.setting_count >= 0);) {
        if (rig->now_s >= end_s || vehicle->armed || run->plan->wants_stop() ||
            (live_camera_look(rig->camera).has_ended && run->evidence.setting_count >= 0))
            return;
        rig_wait(rig, end_s);
        take_attitudes(run);
        review_settings(run);
        if (rig->now_s >= coach_s) {
            note_rate(run->attitude_rates_hz, vehicle->attitude_hz);
            note_rate(run->position_rates_hz, vehicle->position_hz);
            turned = coach(run);
            coach_s = rig->now_s + 0.5;
        }
    }
}

static void conclude(check_run *run, watcher_state scans, mission_outcome *outcome)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&run->lock);
    check_evidence *evidence = &run->evidence;
    link_vehicle *vehicle = &evidence->vehicle;
    *vehicle = *link_state(run->rig.link);
    vehicle->attitude_hz = usual_rate_hz(run->attitude_rates_hz, vehicle->attitude_hz);
    vehicle->position_hz = usual_rate_hz(run->position_rates_hz, vehicle->position_hz);
    evidence->link_name = link_name(run->rig.link);
    evidence->camera_name = live_camera_name(run->rig.camera);
    evidence->camera = live_camera_look(run->rig.camera);
    evidence->scans = scans;
    evidence->waiting_s = run->waited_s / (double)scans.scanned;
    evidence->lacking_axis = mounting_lacking_axis(run->turns);
    evidence->fit = evidence->lacking_axis < 0 ? mounting_solve(run->turns)
                                               : (mounting_fit){{NAN, NAN, NAN}, NAN, NAN, NAN};
    json_t *findings = findings_make(run->plan, evidence);
    const mounting_fit *fit = &evidence->fit;
    outcome->succeeded = findings_pass(findings);
    outcome->summary = json_pack(
        "{ss sb so s[ooo] so so}", "event", "check", "passed", outcome->succeeded, "findings",
        findings, "mount_deg", fields_rounded_json(fit->mount.roll_deg),
        fields_rounded_json(fit->mount.pitch_deg), fields_rounded_json(fit->mount.yaw_deg),
        "latency_s", fields_rounded_json(fit->latency_s), "focal_ratio",
        fields_rounded_json(fit->focal_ratio));
}

alight_status mission_check(const mission_plan *plan, mission_outcome *outcome, alight_error *error)
{
    *outcome = (mission_outcome){0};
    check_run *run = g_new(check_run, 1);
    *run = (check_run){.plan = plan,
                       .asked_axis = -1,
                       .attitude_rates_hz = g_array_new(FALSE, FALSE, sizeof(double)),
                       .position_rates_hz = g_array_new(FALSE, FALSE, sizeof(double)),
                       .cutter = spans_create(),
                       .turns = mounting_create(),
                       .first_frame_s = NAN,
                       .evidence.setting_count = -1};
    g_mutex_init(&run->lock);
    const link_options observing = {.rights = LINK_OBSERVE, .on_news = on_news, .context = run};
    alight_status status = alight_scanner_create(&plan->scanning, &run->scanner, error);
    if (status == ALIGHT_OK)
        status = rig_open(&run->rig, plan, observing, error);
    if (status == ALIGHT_OK) {
        tell(run, "start",
             "Checking: nothing is armed or changed. With the propellers off, hold the vehicle "
             "at least 1 m over flat ground with detail, the camera looking down.");
        watcher *eyes = watcher_start(run->rig.camera, scan, run);
        gather(run);
        conclude(run, watcher_look(eyes), outcome);
        outcome->hangs = !watcher_stop(eyes);
    }
    outcome->hangs = outcome->hangs || !rig_close(&run->rig);
    if (outcome->hangs)
        return status;
    alight_scanner_destroy(run->scanner);
    g_array_unref(run->attitude_rates_hz);
    g_array_unref(run->position_rates_hz);
    spans_destroy(run->cutter);
    mounting_destroy(run->turns);
    g_mutex_clear(&run->lock);
    g_free(run);
    return status;
}
