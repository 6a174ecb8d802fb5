/* Advice to an autopilot that flies its own landing. */
#ifndef ALIGHT_GUIDE_ADVICE_H
#define ALIGHT_GUIDE_ADVICE_H

#include "guide/memory.h"

/* Keeps or changes the pad, and says why there is no advice, if there is none. */
void advice_choose(alight_guide *guide);

void advice_give(const alight_guide *guide, alight_guide_output *out);

/* Along body down to a pad of known size, from the pictures and the tilt alone; or NAN. */
double advice_range_m(const alight_guide *guide);

#endif
