#include "mission/flight.h"

#include "link/guidance.h"
#include "mission/fields.h"
#include "mission/herald.h"

static const double step_s = 1.0 / ALIGHT_GUIDE_RATE_HZ;
static const double parting_s = 1.2; /* for the last setpoints, and a mode's confirmation */

typedef struct {
    const mission_plan *plan;
    mission_rig rig;
    alight_pilot *pilot;
    watcher *eyes;
    herald voice;

    long steps;
    double stepped_s, longest_gap_s;
    bool has_flown;
    alight_guide_output output;
    mission_outcome outcome;
} flight;

static void on_packet(void *context, G_GNUC_UNUSED bool sent, const uint8_t *bytes, size_t size)
{
    const flight *run = context;
    flight_log_packet(run->voice.log, bytes, size);
}

static void on_news(void *context, const char *line)
{
    const flight *run = context;
    herald_say(&run->voice, "link", line);
}

static alight_status see(void *pilot, const alight_frame *frame, double now_s, alight_seen *seen,
                         alight_error *error)
{
    return alight_pilot_see(pilot, frame, now_s, seen, error);
}

static void step(flight *run)
{
    const double now_s = run->rig.now_s;
    alight_guide_input input;
    run->output = alight_pilot_step(run->pilot, now_s, &input);
    link_follow(run->rig.link, &run->output);
    flight_log_step(run->voice.log, &input, &run->output);
    if (run->output.changed || run->steps == 0)
        herald_decision(&run->voice, &run->output);
    if (run->steps++ > 0)
        run->longest_gap_s = fmax(run->longest_gap_s, now_s - run->stepped_s);
    run->stepped_s = now_s;
    run->has_flown = run->has_flown || (input.vehicle.armed && !input.vehicle.on_ground);
}

/* Gives why it ended. */
static const char *fly(flight *run)
{
    mission_rig *rig = &run->rig;
    for (double due_s = rig->began_s;;) {
        rig_wait(rig, due_s);
        link_feed_pilot(rig->link, run->pilot);
        if (run->plan->wants_stop())
            return "Stopped";
        if (rig->now_s < due_s)
            continue;
        step(run);
        due_s = fmax(due_s + step_s, rig->now_s + 0.5 * step_s); /* a pause is not made up for */
        const live_camera_state camera = live_camera_look(rig->camera);
        const watcher_state scans = watcher_look(run->eyes);
        herald_faults(&run->voice, &camera, &scans);
        if (run->has_flown && !link_state(rig->link)->armed)
            return "The vehicle has disarmed";
        if (camera.has_ended)
            return "The video has ended";
    }
}

static void part(flight *run)
{
    mission_rig *rig = &run->rig;
    const link_vehicle *vehicle = link_state(rig->link);
    const bool in_control = vehicle->control == LINK_CONTROL_OURS && vehicle->armed &&
                            vehicle->mode == LINK_MODE_GUIDED;
    link_let_go(rig->link);
    if (vehicle->armed)
        link_send_text(rig->link, in_control ? LINK_CRITICAL : LINK_WARNING,
                       in_control ? "TAKE OVER: stopped, holding" : "stopped");
    for (const double until_s = rig->now_s + parting_s; in_control && rig->now_s < until_s;)
        rig_wait(rig, until_s);
}

static json_t *link_figures(const link_vehicle *vehicle)
{
    return json_pack("{sI sI sI sI so sb}", "packets", (json_int_t)vehicle->packets, "lost_packets",
                     (json_int_t)vehicle->lost_packets, "strangers_packets",
                     (json_int_t)vehicle->strangers_packets, "garbage_bytes",
                     (json_int_t)vehicle->garbage_bytes, "round_trip_s",
                     fields_rounded_json(vehicle->round_trip_s), "clock_matched",
                     vehicle->clock_matched);
}

static json_t *summarise(const flight *run, const char *ending)
{
    const alight_guide_output *output = &run->output;
    const link_vehicle *vehicle = link_state(run->rig.link);
    const watcher_state scans = watcher_look(run->eyes);
    const json_int_t frames = live_camera_look(run->rig.camera).frames;
    const char *path = flight_log_path(run->voice.log);
    g_autofree char *valid_path = path ? g_utf8_make_valid(path, -1) : NULL;
    g_autofree char *text =
        g_strdup_printf("%s; the last state was %s.", ending, alight_state_name(output->state));
    json_t *summary = rig_event(&run->rig, "summary", text);
    json_object_update_new(
        summary,
        json_pack("{ss ss ss? ss? sI so sI sI so so so}", "state", alight_state_name(output->state),
                  "reason", alight_reason_name(output->reason), "autopilot",
                  vehicle->autopilot ? link_autopilot_name(vehicle->autopilot) : NULL, "log",
                  valid_path, "steps", (json_int_t)run->steps, "longest_step_gap_s",
                  fields_rounded_json(run->longest_gap_s), "frames_scanned",
                  (json_int_t)scans.scanned, "frames_dropped", frames - scans.scanned,
                  "longest_scan_s", fields_rounded_json(scans.longest_scan_s), "latency_s",
                  fields_rounded_json(scans.latency_s), "latency_sigma_s",
                  fields_rounded_json(scans.latency_sigma_s)));
    json_object_update_new(summary, link_figures(vehicle));
    return summary;
}

/* All but the printing, so that the vehicle is let go and the log closed even if that hangs. */
static void *conduct(void *data)
{
    flight *run = data;
    herald *voice = &run->voice;
    herald_start(voice, run->plan);
    const char *ending = fly(run);
    part(run);
    run->outcome.summary = summarise(run, ending);
    flight_log_event(voice->log, run->outcome.summary);
    alight_error error;
    const bool logged = flight_log_close(g_steal_pointer(&voice->log), &error);
    if (!logged && !*voice->log_fault.told.message)
        g_async_queue_push(voice->queue, rig_event(&run->rig, "log", error.message));
    run->outcome.succeeded = logged && run->output.state != ALIGHT_STATE_HANDED_BACK;
    g_async_queue_push(voice->queue, json_null());
    return NULL;
}

static void relay(const flight *run)
{
    for (json_t *event; (event = g_async_queue_pop(run->voice.queue)) != json_null();) {
        run->plan->tell(run->plan->context, event);
        json_decref(event);
    }
}

static link_options link_options_of(flight *run)
{
    const mission_plan *plan = run->plan;
    const link_rights in_control = plan->guiding.take_off ? LINK_LAUNCH : LINK_GUIDE;
    return (link_options){.rights = plan->guiding.control ? in_control : LINK_ADVISE,
                          .await_switch = plan->await_switch,
                          .send_range = plan->send_range,
                          .on_packet = on_packet,
                          .on_news = on_news,
                          .context = run};
}

alight_status mission_fly(const mission_plan *plan, mission_outcome *outcome, alight_error *error)
{
    flight run = {.plan = plan};
    alight_status status = alight_pilot_create(&plan->guiding, &plan->scanning, &run.pilot, error);
    if (status == ALIGHT_OK)
        status = rig_open(&run.rig, plan, link_options_of(&run), error);
    if (status == ALIGHT_OK) {
        run.voice =
            (herald){.rig = &run.rig,
                     .log = flight_log_open(plan->log_folder, &plan->guiding, &plan->scanning),
                     .queue = g_async_queue_new()};
        run.eyes = watcher_start(run.rig.camera, see, run.pilot);
        GThread *conductor = g_thread_new("guide", conduct, &run);
        relay(&run);
        g_thread_join(conductor);
        g_async_queue_unref(run.voice.queue);
        run.outcome.hangs = !watcher_stop(run.eyes);
    }
    run.outcome.hangs = run.outcome.hangs || !rig_close(&run.rig);
    if (!run.outcome.hangs)
        alight_pilot_destroy(run.pilot);
    *outcome = run.outcome;
    return status;
}
