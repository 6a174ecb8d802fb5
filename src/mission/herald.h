/* A flight's events: into the log at once, and through a queue to whoever prints them. */
#ifndef ALIGHT_MISSION_HERALD_H
#define ALIGHT_MISSION_HERALD_H

#include "mission/flight_log.h"
#include "mission/rig.h"
#include "mission/watcher.h"

#include <glib.h>

typedef struct {
    alight_error told; /* in the last event */
    bool pilot_knows;
} herald_fault;

typedef struct {
    const mission_rig *rig;
    flight_log *log;
    GAsyncQueue *queue; /* of json_t, which the reader frees; json_null() is the last */
    herald_fault camera_fault, scan_fault, log_fault;
} herald;

void herald_say(const herald *voice, const char *kind, const char *text);

/* Which mode runs, and on what. */
void herald_start(const herald *voice, const mission_plan *plan);

void herald_decision(const herald *voice, const alight_guide_output *output);

/* Tells of each fault once, and of its end. The pilot hears of those that last, as soon as there
 * is a link. */
void herald_faults(herald *voice, const live_camera_state *camera, const watcher_state *scans);

#endif
