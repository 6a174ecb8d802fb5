/* The turn and scale that lay the chain of keys onto telemetry, in closed form. */
#ifndef ALIGHT_MOTION_FIRST_GUESS_H
#define ALIGHT_MOTION_FIRST_GUESS_H

#include "motion/alignment.h"

typedef struct {
    rigid ned_from_keys[LOG_KEYS]; /* translations in metres, or in units without a scale */
    double metres_per_unit;        /* NAN where telemetry's motion is lost in its noise */
    bool has_tilt, has_axis[3];
} first_guess;

void first_guess_make(const track_log *log, telemetry_doubt doubt, first_guess *out);

#endif
