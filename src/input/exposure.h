/* When a live camera's pictures were exposed, on this computer's steady clock, as nearly as their
 * stamps tell. What is left is a constant delay, which the pilot measures. */
#ifndef ALIGHT_INPUT_EXPOSURE_H
#define ALIGHT_INPUT_EXPOSURE_H

#include <stdbool.h>

/* Zero is a new one. One for each connection. */
typedef struct {
    bool has_begun;
    double offset_s, arrival_s;
} exposure_clock;

/* stream_s is the camera's own clock, and never decreases. driver_s is a local driver's stamp, or
 * NAN. */
double exposure_time(exposure_clock *clock, double stream_s, double driver_s, double arrival_s);

#endif
