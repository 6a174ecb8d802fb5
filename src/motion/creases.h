/* Splits regions along creases too shallow for a cell's own lean to show: a low roof's ridge. Taken
 * as one plane, its two faces would average out as level. */
#ifndef ALIGHT_MOTION_CREASES_H
#define ALIGHT_MOTION_CREASES_H

#include "motion/regions.h"

/* Returns the new number of labels, at most MAX_REGIONS. Uses memory's x, y and queue. */
int creases_split(const relief *ground, regions_memory *memory, uint8_t *labels, int count);

#endif
