/* What a flight, or the check before it, is asked to do. */
#ifndef ALIGHT_MISSION_PLAN_H
#define ALIGHT_MISSION_PLAN_H

#include "input/source.h"
#include <alight/guide.h>

#include <jansson.h>

/* Everything is borrowed. */
typedef struct {
    const char *link_url, *video, *log_folder;
    int system_id; /* 0 for the first vehicle that is heard */
    source_options source;
    alight_options scanning;
    alight_guide_options guiding;
    const char *model_shortfall; /* why the models cannot clear the target, or NULL */
    bool send_range;
    bool await_switch; /* GUIDED or OFFBOARD counts only after another mode was heard */
    double check_s;    /* how long the check waits to be moved */

    bool (*wants_stop)(void); /* from any thread */
    /* An object with "event" and "text" (docs/land.md), borrowed. Called on the caller's thread,
     * and may be slow. */
    void (*tell)(void *context, const json_t *event);
    void *context;
} mission_plan;

typedef struct {
    json_t *summary; /* the caller frees it; NULL if nothing began */
    bool succeeded;
    bool hangs; /* a thread still uses the plan's models: see errand_finish */
} mission_outcome;

#endif
