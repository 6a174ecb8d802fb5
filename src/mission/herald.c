#include "mission/herald.h"

#include "mission/fields.h"

static void publish(const herald *voice, json_t *event)
{
    enum { MAX_UNREAD = 4096 }; /* a terminal may be stopped for good */
    flight_log_event(voice->log, event);
    if (g_async_queue_length(voice->queue) < MAX_UNREAD)
        g_async_queue_push(voice->queue, event);
    else
        json_decref(event);
}

void herald_say(const herald *voice, const char *kind, const char *text)
{
    publish(voice, rig_event(voice->rig, kind, text));
}

static char *mode_text(const alight_guide_options *guiding)
{
    static const char *const goals[] = {[ALIGHT_TARGET_PAD] = "a pad",
                                        [ALIGHT_TARGET_FLAG] = "the platform beside the flag",
                                        [ALIGHT_TARGET_SITE] = "a site that it clears"};
    if (!guiding->control)
        return g_strdup("Advising only: Alight tells the autopilot where a pad is, takes no "
                        "control, and cannot stop a descent.");
    return g_strdup_printf("Guiding: in GUIDED or OFFBOARD, Alight %s and lands on %s.",
                           guiding->take_off ? "ARMS, TAKES OFF" : "takes control",
                           goals[guiding->target]);
}

void herald_start(const herald *voice, const mission_plan *plan)
{
    g_autofree char *mode = mode_text(&plan->guiding);
    json_t *event = rig_event(voice->rig, "start", mode);
    json_object_set_new(event, "mode", json_string(plan->guiding.control ? "guide" : "advise"));
    json_object_set_new(event, "target", json_string(alight_target_name(plan->guiding.target)));
    json_object_set_new(event, "take_off", json_boolean(plan->guiding.take_off));
    publish(voice, event);
    const char *path = flight_log_path(voice->log);
    g_autofree char *parts =
        g_strdup_printf("link %s, camera %s, log %s", link_name(voice->rig->link),
                        live_camera_name(voice->rig->camera), path ? path : "none");
    herald_say(voice, "setup", parts);
}

void herald_decision(const herald *voice, const alight_guide_output *output)
{
    g_autoptr(GString) text = g_string_new(alight_state_name(output->state));
    if (output->reason != ALIGHT_REASON_NONE)
        g_string_append_printf(text, ": %s", alight_reason_text(output->reason));
    if (output->why != ALIGHT_WHY_NONE)
        g_string_append_printf(text, " (%s)", alight_why_text(output->why));
    json_t *event = rig_event(voice->rig, "state", text->str);
    json_object_update_new(
        event, json_pack("{ss ss ss ss so}", "state", alight_state_name(output->state), "reason",
                         alight_reason_name(output->reason), "why", alight_why_name(output->why),
                         "command", alight_command_name(output->command), "height_m",
                         fields_rounded_json(output->height_m)));
    publish(voice, event);
}

static void tell_change(const herald *voice, const char *kind, herald_fault *known,
                        const alight_error *fault, const char *warning)
{
    vehicle_link *link = voice->rig->link;
    if (!*fault->message)
        known->pilot_knows = false;
    else if (!known->pilot_knows && link_state(link)->connected)
        known->pilot_knows = link_send_text(link, LINK_WARNING, warning);
    if (g_str_equal(known->told.message, fault->message))
        return;
    known->told = *fault;
    herald_say(voice, kind, *fault->message ? fault->message : "works again");
}

void herald_faults(herald *voice, const live_camera_state *camera, const watcher_state *scans)
{
    tell_change(voice, "camera", &voice->camera_fault, &camera->fault, "camera lost");
    tell_change(voice, "scanner", &voice->scan_fault, &scans->fault, "pictures refused");
    alight_error fault = voice->log_fault.told;
    if (*fault.message || flight_log_fault(voice->log, &fault))
        tell_change(voice, "log", &voice->log_fault, &fault, "flight is not logged");
}
