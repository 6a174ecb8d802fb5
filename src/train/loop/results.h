/* What a run came to: as JSON, and from that, a page and a table. */
#ifndef ALIGHT_TRAIN_LOOP_RESULTS_H
#define ALIGHT_TRAIN_LOOP_RESULTS_H

#include "train/loop/run.h"

/* A new object with all but the models' scores and the time taken. */
json_t *results_create(const train_run *run);

/* The page, the curves and, last, the JSON. */
alight_status results_save(const train_run *run, const json_t *results, alight_error *error);

/* For people: "mAP50" for "map50". */
const char *results_figure_label(const char *name);

#endif
