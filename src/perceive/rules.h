/* What it takes to clear a site. The guide plans its looks by the same figures. */
#ifndef ALIGHT_PERCEIVE_RULES_H
#define ALIGHT_PERCEIVE_RULES_H

#include <alight/alight.h>
#include <math.h>

/* A standing person from straight above, and the least that the model finds. */
#define PERSON_SPAN_M 0.5
#define PERSON_LEAST_PX 12.0

/* Someone who stands leans out of the picture, and half of them must show. */
#define PERSON_WAIST_M 0.9

#define TREETOPS_M 25.0 /* over the ground */

enum { FINE_CELLS_PER_OBSTACLE = 2 }; /* across the tallest that is allowed, to rule it out */

enum { MAX_AVOIDED = 24 }; /* sites that were tried and given up */

static inline double people_least_gap_m(const alight_options *limits)
{
    return fmax(limits->person_distance_m, limits->radius_m);
}

#endif
