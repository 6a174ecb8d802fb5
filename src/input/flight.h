/* Turns one flight's readings into poses that share an origin, an altitude datum and a clock. */
#ifndef ALIGHT_INPUT_FLIGHT_H
#define ALIGHT_INPUT_FLIGHT_H

#include "geometry/geodesy.h"
#include "input/reading.h"

typedef struct {
    geo_point origin;                 /* the first fix; NAN before it */
    quantity datum;                   /* which altitude the poses use; QUANTITY_COUNT before any */
    double absolute_minus_relative_m; /* from the last reading that had both */
    double last_time_s;
} flight_frame;

flight_frame flight_begin(void);

/* Whether a reading's time is too early or too late to belong to this flight. */
bool flight_is_over(const flight_frame *flight, const reading *next);

/* mount applies unless the reading has gimbal angles. */
alight_pose flight_pose(flight_frame *flight, const reading *at, euler_angles mount);

#endif
