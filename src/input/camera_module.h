/* A camera that is a loaded module: how `--video sim:WORLD` reaches the simulator without linking
 * it. Messages do not name the input. */
#ifndef ALIGHT_INPUT_CAMERA_MODULE_H
#define ALIGHT_INPUT_CAMERA_MODULE_H

#include "geometry/attitude.h"
#include "input/source.h"

/* What the user said of the camera. */
typedef struct {
    const char *address;  /* what follows "sim:" */
    alight_camera camera; /* of --camera; its width is 0 without one */
    double fov_deg;       /* of --fov, or NAN */
    euler_angles mount;
    double offset_m[3]; /* of the lens from the vehicle's centre: forward, right, down */
    int threads;
} camera_request;

/* Valid until the next one. */
typedef struct {
    alight_camera camera; /* the lens that made it, which --camera and --fov overrule */
    alight_image colour;  /* packed RGB, of the camera's size */
    double exposure_s;    /* on the flight's clock: see now_s */
} camera_picture;

typedef struct module_camera module_camera;

/* open, next and close are called from one thread, which does nothing else. */
typedef struct {
    /* Does not wait for the vehicle. NULL on failure, which ends the program at its start. */
    module_camera *(*open)(const camera_request *request, alight_error *error);
    /* Waits for the next picture, a second at most. After SOURCE_REFUSED, error says why there is
     * none and next is called again. SOURCE_END ends the flight. */
    source_event (*next)(module_camera *camera, camera_picture *picture, alight_error *error);
    void (*close)(module_camera *camera);
    /* Optional, for a simulator that does not keep real time: the clock that the whole flight then
     * runs on. Called from any thread, also before open; it never goes back and never stops. If
     * NULL the clock is g_get_monotonic_time(), in seconds. */
    double (*now_s)(void);
} camera_functions;

/* The one symbol of lib/alight/sim_camera.so. */
ALIGHT_API const camera_functions *alight_camera_functions(void);

#endif
