/* Whether a pad is clear. It is prepared ground, so only what is known to be wrong counts. */
#ifndef ALIGHT_PERCEIVE_PADS_H
#define ALIGHT_PERCEIVE_PADS_H

#include "perceive/outlook.h"

/* Asks each sheet of the map, once, what it has measured at each pad. */
void pads_measure(track_book *pads, const track_book *people, const ground_frame *ground,
                  int newest_serial, const alight_options *limits);

alight_why pads_veto(const track *pad, const outlook *now);

#endif
