/* All that is known at one frame, for those who judge surfaces, pads and sites. */
#ifndef ALIGHT_PERCEIVE_OUTLOOK_H
#define ALIGHT_PERCEIVE_OUTLOOK_H

#include "perceive/hazards.h"
#include "perceive/search.h"
#include "perceive/spots.h"
#include "perceive/tracks.h"

typedef struct {
    const alight_options *limits;
    const sightings *seen;
    const ground_frame *ground;
    const frame_view *view; /* NULL for a frame that has no place in the map */
    const spot_book *spots;
    const track_book *people, *pads;
    const hazard_map *hazards;
    const search_log *search;
    bool knows_water; /* the model has proved that */
} outlook;

#endif
