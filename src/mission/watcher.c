#include "mission/watcher.h"

#include "input/errand.h"

#include <glib.h>
#include <stdatomic.h>

struct watcher {
    live_camera *camera;
    watcher_scan *scan;
    void *context;
    errand *thread;
    atomic_bool stop;
    GMutex lock; /* for the state */
    watcher_state state;
};

static void see(watcher *eyes, const alight_frame *frame)
{
    alight_seen seen = {0};
    alight_error error = {0};
    const double began_s = live_camera_now_s(eyes->camera);
    const alight_status status = eyes->scan(eyes->context, frame, began_s, &seen, &error);
    const double took_s = live_camera_now_s(eyes->camera) - began_s;

    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&eyes->lock);
    watcher_state *state = &eyes->state;
    state->longest_scan_s = fmax(state->longest_scan_s, took_s);
    if (status != ALIGHT_OK)
        state->fault = error;
    if (status != ALIGHT_OK || !seen.scanned) {
        state->dropped++;
        return;
    }
    state->scanned++;
    state->scanning_s += took_s;
    state->camera = frame->camera;
    state->fault.message[0] = '\0';
    state->latency_s = seen.latency_s;
    state->latency_sigma_s = seen.latency_sigma_s;
}

static void watch(void *data)
{
    watcher *eyes = data;
    while (!eyes->stop) {
        alight_frame frame;
        if (live_camera_take(eyes->camera, 0.1, &frame))
            see(eyes, &frame);
    }
}

watcher *watcher_start(live_camera *camera, watcher_scan *scan, void *context)
{
    watcher *eyes = g_new0(watcher, 1);
    eyes->camera = camera;
    eyes->scan = scan;
    eyes->context = context;
    eyes->state.latency_s = eyes->state.latency_sigma_s = NAN;
    g_mutex_init(&eyes->lock);
    eyes->thread = errand_start("perception", watch, eyes);
    return eyes;
}

watcher_state watcher_look(watcher *eyes)
{
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&eyes->lock);
    return eyes->state;
}

bool watcher_stop(watcher *eyes)
{
    eyes->stop = true;
    if (!errand_finish(eyes->thread))
        return false;
    g_mutex_clear(&eyes->lock);
    g_free(eyes);
    return true;
}
