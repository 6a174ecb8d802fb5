/* What the models, and the caller's own detector, see in one frame. */
#ifndef ALIGHT_PERCEIVE_SIGHTINGS_H
#define ALIGHT_PERCEIVE_SIGHTINGS_H

#include <alight/model.h>

/* In the camera's pixels. Start from zero. */
typedef struct {
    alight_object objects[ALIGHT_MAX_OBJECTS]; /* the people first */
    int object_count, person_count;
    alight_box surfaces[ALIGHT_MAX_SURFACES];
    alight_guess slopes_deg[ALIGHT_MAX_SURFACES];
    int surface_count;
    alight_guess height_m;
    uint8_t *turned; /* working memory for the upright picture */
    size_t turned_bytes;
} sightings;

/* Whether the models make sense together. */
alight_status sightings_check_models(const alight_options *options, alight_error *error);

alight_status sightings_find(const alight_options *options, const alight_frame *frame,
                             sightings *out, alight_error *error);

void sightings_clear(sightings *seen);

#endif
