/* What an autopilot would report of a flight: the truth, late and with slowly drifting errors. */
#ifndef ALIGHT_SIM_SYNTH_TELEMETRY_H
#define ALIGHT_SIM_SYNTH_TELEMETRY_H

#include "sim/synth/flight.h"

/* RMS errors on each axis. All 0 is the truth. */
typedef struct {
    double horizontal_m, vertical_m, tilt_deg, yaw_deg;
    double latency_s;
} telemetry_noise;

typedef struct {
    telemetry_noise noise;
    drift position[3], attitude[3];
    random_stream jitter;
} autopilot;

autopilot autopilot_random(const telemetry_noise *noise, random_stream *random);

/* The camera's own pose under the default mount, in the world's origin. */
alight_pose pose_from_camera(rigid world_from_camera, double time_s);

alight_pose autopilot_report(const autopilot *pilot, const flight_plan *plan, long frame);

#endif
