/* Whether a vehicle could really land at a point of a scene. */
#ifndef ALIGHT_SUPPORT_JUDGE_H
#define ALIGHT_SUPPORT_JUDGE_H

#include "trace.h"

/* NULL if the disc around the spot is firm, open to the sky and inside the limits; otherwise a
 * static phrase that says what is wrong. */
const char *judge_spot(const scene *world, trace_hit spot, double radius_m,
                       const alight_options *limits);

#endif
