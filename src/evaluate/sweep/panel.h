/* The models of a sweep, opened for one thread. Only the people that they find count. */
#ifndef ALIGHT_EVALUATE_SWEEP_PANEL_H
#define ALIGHT_EVALUATE_SWEEP_PANEL_H

#include "evaluate/detector.h"

#include <glib.h>
#include <jansson.h>

enum { SWEEP_MAX_MODELS = 16 };

typedef struct {
    detector_spec spec;       /* its min_score is only the threshold for counting hits */
    const char *name;         /* in the report; printable, and unlike the others' */
    const char *person_class; /* NULL: those that alight_class_is_person() knows */
} sweep_model;

typedef struct {
    const sweep_model *models;
    int count;
    detector *detectors[SWEEP_MAX_MODELS];
    bool *is_person[SWEEP_MAX_MODELS]; /* by class */
} model_panel;

/* Borrows the models. Close the panel whatever the result. */
alight_status panel_open(model_panel *panel, const sweep_model *models, int count,
                         alight_error *error);
void panel_close(model_panel *panel);

/* Fills an array of alight_object, best first and down to a very low score, as AP needs. */
alight_status panel_find(model_panel *panel, int model, const alight_image *image, GArray *people,
                         alight_error *error);

/* The score from which a detection counts as a hit or a false alarm. */
double panel_threshold(const model_panel *panel, int model);

/* A list of all that decides the detections, files by their SHA-256. NULL on failure. */
json_t *panel_describe(const model_panel *panel, alight_error *error);

#endif
