/* The room that people leave. */
#ifndef ALIGHT_PERCEIVE_PEOPLE_H
#define ALIGHT_PERCEIVE_PEOPLE_H

#include "perceive/tracks.h"

/* How far from their point someone may reach by now. */
double people_zone_m(const track *person, const ground_frame *ground);

static inline double people_least_gap_m(const alight_options *limits)
{
    return fmax(limits->person_distance_m, limits->radius_m);
}

/* No more than the level distance from anyone to the convex outline of these points. */
double people_gap_m(const track_book *people, const ground_frame *ground, const vec3 *points,
                    int count);

#endif
