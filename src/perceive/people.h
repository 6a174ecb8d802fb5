/* The room that people leave. */
#ifndef ALIGHT_PERCEIVE_PEOPLE_H
#define ALIGHT_PERCEIVE_PEOPLE_H

#include "perceive/rules.h"
#include "perceive/search.h"
#include "perceive/tracks.h"

/* How far from their point someone may reach by now. */
double people_zone_m(const track *person, const ground_frame *ground);

/* An unconfirmed sighting far from a site is mostly a bush. Once it could have walked anywhere, a
 * new search of all around the site rules it out as it does anyone else; it still counts where it
 * was.
 */
void people_rule_out(track_book *people, const ground_frame *ground, const search_log *search,
                     vec3 site, const alight_options *limits);

/* Whether someone who is not faint was just seen to reach that near to a point. */
bool people_are_within(const track_book *people, const ground_frame *ground, vec3 point,
                       double distance_m);

/* No more than the level distance from anyone to the convex outline of these points. */
double people_gap_m(const track_book *people, const ground_frame *ground, const vec3 *points,
                    int count);

#endif
