/* The height of the camera above what is straight below it. */
#ifndef ALIGHT_PERCEIVE_HEIGHT_H
#define ALIGHT_PERCEIVE_HEIGHT_H

#include "perceive/verdict.h"

/* In metres; NAN if no sheet has ground near that point. *slot is the sheet that it rests on, or
 * -1. */
estimate height_measure_m(const frame_view *view, int *slot);

#endif
