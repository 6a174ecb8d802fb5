/* Runs the models on a frame. It touches nothing else, so it can run beside motion. */
#ifndef ALIGHT_PERCEIVE_LOOKOUT_H
#define ALIGHT_PERCEIVE_LOOKOUT_H

#include "perceive/close_look.h"

typedef struct {
    alight_model *main, *slopes, *height; /* each may be NULL; main is of ALIGHT_TASK_ALL */
    alight_model *detectors[ALIGHT_MAX_MODELS];
    int detector_count;
    bool owns_main, main_clears;
    uint8_t *turned; /* working memory for the upright picture */
    size_t turned_bytes;
} lookout;

bool lookout_knows(const alight_model *model, thing_kind kind);

/* Whether ground where it sees nobody counts as searched. Both accept NULL. */
bool lookout_rules_out_people(const alight_model *model);

/* Whether ground where it sees no water counts as dry. Accepts NULL. */
bool lookout_rules_out_water(const alight_model *model);

/* Refuses models that make no sense together. Close it even then. */
alight_status lookout_open(lookout *eyes, const alight_options *options, alight_error *error);
void lookout_close(lookout *eyes);

alight_status lookout_look(lookout *eyes, const alight_frame *frame, const look_wish *wish,
                           sightings *out, alight_error *error);

#endif
