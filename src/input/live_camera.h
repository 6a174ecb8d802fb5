/* The camera of a flight: V4L2, RTSP, a video file at its own pace, or sim:WORLD. A thread keeps
 * only its newest frame, and opens it again whenever it is lost. */
#ifndef ALIGHT_INPUT_LIVE_CAMERA_H
#define ALIGHT_INPUT_LIVE_CAMERA_H

#include "input/source.h"

typedef struct live_camera live_camera;

bool live_camera_is_simulated(const char *address);

/* Borrows the options' paths. A live camera that is not there yet is no failure. */
alight_status live_camera_open(const char *address, const source_options *options,
                               const double offset_m[3], live_camera **out, alight_error *error);

/* Accepts NULL. False if it hangs: see errand_finish. */
bool live_camera_close(live_camera *camera);

/* Its address without credentials. */
const char *live_camera_name(const live_camera *camera);

/* The steady clock of the flight, which a simulator may set. From any thread. */
double live_camera_now_s(const live_camera *camera);

/* Waits that long for a frame that was not taken before. It is valid until the next call. Of its
 * pose only time_s is known: the exposure, but for a constant delay. */
bool live_camera_take(live_camera *camera, double patience_s, alight_frame *frame);

typedef struct {
    long frames;
    bool has_ended;
    alight_error fault; /* names the camera; empty once a frame has followed it */
} live_camera_state;

/* From any thread. */
live_camera_state live_camera_look(live_camera *camera);

#endif
