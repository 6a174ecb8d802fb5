#include "mission/rig.h"

#include "mission/fields.h"

#include <glib.h>
#include <poll.h>

alight_status rig_open(mission_rig *rig, const mission_plan *plan, link_options options,
                       alight_error *error)
{
    const alight_guide_options *guiding = &plan->guiding;
    const double offset_m[3] = {guiding->camera_forward_m, guiding->camera_right_m,
                                guiding->camera_down_m};
    *rig = (mission_rig){0};
    options.system_id = plan->system_id;
    options.tilting = guiding->tilting;
    alight_status status = link_open(plan->link_url, &options, &rig->link, error);
    if (status == ALIGHT_OK)
        status = live_camera_open(plan->video, &plan->source, offset_m, &rig->camera, error);
    if (status == ALIGHT_OK)
        rig->began_s = rig->now_s = live_camera_now_s(rig->camera);
    return status;
}

void rig_wait(mission_rig *rig, double until_s)
{
    const double left_s = fmin(fmax(until_s - live_camera_now_s(rig->camera), 0.0), 0.05);
    struct pollfd wanted = {.fd = link_descriptor(rig->link), .events = POLLIN};
    (void)poll(&wanted, 1, (int)ceil(1000.0 * left_s));
    rig->now_s = live_camera_now_s(rig->camera);
    link_poll(rig->link, rig->now_s);
}

json_t *rig_event(const mission_rig *rig, const char *kind, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_pack("{so ss ss}", "time_s", fields_rounded_json(rig->now_s - rig->began_s),
                     "event", kind, "text", valid);
}

bool rig_close(mission_rig *rig)
{
    link_close(rig->link);
    return live_camera_close(rig->camera);
}
