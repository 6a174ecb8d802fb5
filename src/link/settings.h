/* What each autopilot's parameters must be for a way of landing. */
#ifndef ALIGHT_LINK_SETTINGS_H
#define ALIGHT_LINK_SETTINGS_H

#include "base/text.h"
#include "link/link.h"

typedef struct {
    bool guide;             /* by setpoints; false is advice */
    bool range;             /* DISTANCE_SENSOR is sent */
    bool gimbal;            /* the camera tilts */
    bool indoors;           /* there is no satellite fix */
    double commit_height_m; /* under it a landing goes on without the pad; or NAN */
} settings_use;

typedef enum { SETTING_GOOD, SETTING_DOUBTFUL, SETTING_WRONG } setting_verdict;

typedef struct {
    const char *name; /* static */
    double value;     /* NAN if the autopilot has no such parameter */
    setting_verdict verdict;
    short_text advice; /* unless it is good: what to set, and why */
} setting_finding;

enum { SETTINGS_MAX = 24 };

/* Call it after each link_poll until it gives the count of findings; -1 while answers are due. */
int settings_review(vehicle_link *link, const settings_use *use,
                    setting_finding findings[SETTINGS_MAX]);

#endif
