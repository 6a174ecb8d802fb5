/* Turns what the check has gathered into verdicts, each with what to change. */
#ifndef ALIGHT_MISSION_FINDINGS_H
#define ALIGHT_MISSION_FINDINGS_H

#include "link/settings.h"
#include "mission/mounting.h"
#include "mission/plan.h"
#include "mission/watcher.h"

typedef struct {
    link_vehicle vehicle;
    const char *link_name, *camera_name;
    live_camera_state camera;
    watcher_state scans;
    double filming_s;      /* from the first frame's exposure to the last one's */
    double waiting_s;      /* from a frame's time to the start of its scan, on average */
    long followed, frozen; /* of the frames scanned */
    int lacking_axis;
    mounting_fit fit; /* if no axis is lacking */
    setting_finding settings[SETTINGS_MAX];
    int setting_count; /* -1 if they were not answered */
} check_evidence;

/* What to do for each of the body's axes. */
const char *findings_motion_text(int axis);

/* A new array of {topic, verdict, text}. What could not be measured is wrong. */
json_t *findings_make(const mission_plan *plan, const check_evidence *evidence);

bool findings_pass(const json_t *findings);

#endif
