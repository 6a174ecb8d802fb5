/* A small network that takes a second, closer look at what a model took for a person. */
#ifndef ALIGHT_INFER_CONFIRMER_H
#define ALIGHT_INFER_CONFIRMER_H

#include "infer/cells.h"
#include <alight/model.h>

/* The part of the picture that is shown for a box. */
alight_box confirmer_window(alight_box box);

/* Reads the figures of a file whose task is confirm. */
alight_status confirmer_open(alight_model *confirmer, alight_error *error);

alight_status confirmer_run(alight_model *confirmer, const alight_image *image, alight_box box,
                            float *logit, alight_error *error);

/* Of the confirmer that a model's options ask for, or NULL for none. */
const char *confirmer_path(const char *model_path, const alight_model_options *options);

/* Gives a model that confirmer, if any. */
alight_status confirmer_attach(alight_model *model, const alight_model_options *options,
                               alight_error *error);

/* Lowers the scores of the people that model->confirmer doubts, and drops those left under
 * min_score. The finds stay best first. Past max_checks, people are left as they are. */
alight_status confirmer_sift(alight_model *model, const alight_image *image, float min_score,
                             int max_checks, find_list *finds, alight_error *error);

#endif
