/* A thread that follows a simulator on a MAVLink port of its own, apart from the flight's link. */
#ifndef ALIGHT_SIM_LIVE_LISTENER_H
#define ALIGHT_SIM_LIVE_LISTENER_H

#include "sim/vehicle/vehicle.h"

typedef struct truth_listener truth_listener;

truth_listener *listener_start(const char *url, alight_error *error); /* NULL on failure */
void listener_stop(truth_listener *listener);                         /* accepts NULL */

/* Waits, a second at most, for a state of from_s or later, and gives the newest with its time. */
bool listener_await(truth_listener *listener, double from_s, vehicle_state *truth, double *time_s);

/* The clock of those times (pace.h). A process has one, which needs no listener. */
double listener_now_s(void);

#endif
