/* Set-ups for the scanner's part in a landing. */
#ifndef ALIGHT_SCENES_LANDING_H
#define ALIGHT_SCENES_LANDING_H

#include "script.h"

#define STAY ((xyz){0, 0, 0})

trial_setup landing_small_camera(int case_number, double height_m);
trial_leg landing_at_rate(trial_leg leg, int frames_per_s);
script *landing_low_over_a_held_pad(int case_number);

#endif
