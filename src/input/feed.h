/* One kind of camera for a flight: what live_camera's thread draws pictures from. Messages do not
 * name the input. */
#ifndef ALIGHT_INPUT_FEED_H
#define ALIGHT_INPUT_FEED_H

#include "input/camera_module.h"

#include <glib.h>
#include <stdatomic.h>

typedef struct {
    source_options options;
    alight_camera calibration;
    double offset_m[3];
    atomic_bool stop; /* set from any thread, it ends a wait */
} feed_settings;

typedef struct camera_feed camera_feed;

struct camera_feed {
    /* The frame is valid until the next call; of its pose only time_s is set. After
     * SOURCE_REFUSED, call again. */
    source_event (*next)(camera_feed *feed, alight_frame *frame, alight_error *error);
    void (*close)(camera_feed *feed);
    double (*now_s)(void); /* or NULL for feed_steady_s */
};

static inline double feed_steady_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* Both borrow the settings, and give NULL on failure. A live camera is opened by `next`, as often
 * as it is lost; a file is played at its own pace. */
camera_feed *feed_open_video(const char *address, bool live, const feed_settings *settings,
                             alight_error *error);
camera_feed *feed_open_module(const char *world, const feed_settings *settings,
                              alight_error *error);

#endif
