/* Scans the camera's newest frames, on a thread of its own: however long a scan takes, the link is
 * served, and the guide is stepped and finds its sight growing old. */
#ifndef ALIGHT_MISSION_WATCHER_H
#define ALIGHT_MISSION_WATCHER_H

#include "input/live_camera.h"
#include <alight/guide.h>

typedef struct watcher watcher;

typedef struct {
    long scanned, dropped; /* of the frames that it took */
    double scanning_s, longest_scan_s;
    alight_camera camera; /* of the last frame */
    double latency_s, latency_sigma_s;
    alight_error fault; /* why the last frame was refused, or empty */
} watcher_state;

/* As alight_pilot_see. */
typedef alight_status watcher_scan(void *context, const alight_frame *frame, double now_s,
                                   alight_seen *seen, alight_error *error);

/* Borrows the camera. */
watcher *watcher_start(live_camera *camera, watcher_scan *scan, void *context);

watcher_state watcher_look(watcher *eyes);

/* False if a scan hangs: see errand_finish. */
bool watcher_stop(watcher *eyes);

#endif
