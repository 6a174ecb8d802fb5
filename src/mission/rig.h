/* The camera and the link, on one clock. */
#ifndef ALIGHT_MISSION_RIG_H
#define ALIGHT_MISSION_RIG_H

#include "input/live_camera.h"
#include "link/link.h"
#include "mission/plan.h"

typedef struct {
    live_camera *camera;
    vehicle_link *link;
    double began_s, now_s; /* the second as of the last rig_wait */
} mission_rig;

/* Close it whatever the result. */
alight_status rig_open(mission_rig *rig, const mission_plan *plan, link_options options,
                       alight_error *error);

/* Serves the link as soon as it has something, or at that time. */
void rig_wait(mission_rig *rig, double until_s);

/* A new event, at the rig's time. */
json_t *rig_event(const mission_rig *rig, const char *kind, const char *text);

/* False if the camera hangs. */
bool rig_close(mission_rig *rig);

#endif
