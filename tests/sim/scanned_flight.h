/* Renders a flight, and scans it frame by frame. */
#ifndef ALIGHT_SIM_SCANNED_FLIGHT_H
#define ALIGHT_SIM_SCANNED_FLIGHT_H

#include "sim/synth/frames.h"

typedef struct {
    synth_source *source;
    synth_worker *worker;
    alight_scanner *scanner;
    synth_frame frame; /* the latest, */
    alight_result result;
} scanned_flight;

/* These fail the test if they fail. */
scanned_flight scanned_flight_open(const synth_options *options, bool with_model);
void scanned_flight_take(scanned_flight *flight, long index);
void scanned_flight_close(scanned_flight *flight);

#endif
