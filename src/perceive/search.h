/* Which ground was searched for people, closely enough to find them, and when. */
#ifndef ALIGHT_PERCEIVE_SEARCH_H
#define ALIGHT_PERCEIVE_SEARCH_H

#include "perceive/ground.h"

enum { RECENT_SWEEPS = 96, OLD_SWEEPS = 128 };

/* What one pass covered: the ground inside a cone, up to a depth. */
typedef struct {
    rigid camera_from_ground;
    vec2 low, high; /* ideal */
    double deepest_m, time_s;
    double stretch; /* the ground's, then */
    int worth;
} search_sweep;

/* Start from zero. Both are rings: one of every frame's sweeps, one of a few that span longer. */
typedef struct {
    search_sweep recent[RECENT_SWEEPS], old[OLD_SWEEPS];
    unsigned recent_count, old_count;
    search_sweep in_view; /* what the whole of this frame could cover, as deep as it is searched */
} search_log;

/* seen is NULL for a frame that shows nothing of the present. */
void search_update(search_log *log, const ground_frame *ground, const sightings *seen,
                   const alight_options *limits);

/* Whether the ground within the distance to keep from people was searched, and none of it before
 * since_s. If not, *gap is the point of it still to be searched that is nearest to the middle of
 * the view. */
bool search_covers(const search_log *log, const ground_frame *ground, vec3 centre,
                   const alight_options *limits, double since_s, vec3 *gap);

/* The depth up to which this frame's closest pass rules people out; NAN if none does. */
double search_range_m(const ground_frame *ground, const sightings *seen);

#endif
