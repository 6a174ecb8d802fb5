/* The truth of a flight as JSON lines, for whoever scores it: the world, then each picture. */
#ifndef ALIGHT_SIM_LIVE_TRACK_H
#define ALIGHT_SIM_LIVE_TRACK_H

#include "sim/live/placement.h"

#include <stdio.h>

enum { TRACK_VERSION = 1 };

/* Each writes a line and flushes it. False with errno if it cannot. */
bool track_write_world(FILE *track, const char *address, const vehicle_placement *placement);
bool track_write_picture(FILE *track, const vehicle_state *lens, bool shows_walker);

#endif
