/* Scans a real flight's photos through the frame source, as `alight scan` does. */
#ifndef ALIGHT_FLIGHTS_REPLAY_H
#define ALIGHT_FLIGHTS_REPLAY_H

#include "table.h"
#include <alight/alight.h>

#define REPLAY_FLIGHTS ALIGHT_SHARED_DATA "/flights"

typedef struct {
    const char *flight;
    bool with_camera;      /* the flight's camera.yaml */
    const char *telemetry; /* a file in the flight's folder, or NULL for EXIF */
    double max_slope_deg;  /* 0 for the default */
} replay_request;

typedef struct {
    char name[32];
    alight_camera camera;
    alight_pose pose;
    alight_result result; /* without its surfaces */
} replay_photo;

/* An array of replay_photo. Aborts if anything is refused. */
GArray *replay_flight(replay_request request);

#endif
