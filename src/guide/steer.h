/* From the state to a command and a velocity. */
#ifndef ALIGHT_GUIDE_STEER_H
#define ALIGHT_GUIDE_STEER_H

#include "guide/memory.h"

double steer_take_off_m(const alight_guide *guide);

void steer(alight_guide *guide, alight_guide_output *out);

#endif
