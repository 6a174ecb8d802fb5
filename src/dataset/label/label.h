/* Labels photos with their height above an elevation model. docs/label.md explains each step. */
#ifndef ALIGHT_DATASET_LABEL_LABEL_H
#define ALIGHT_DATASET_LABEL_LABEL_H

#include "dataset/label/copies.h"
#include "dataset/label/datum.h"
#include "dataset/split.h"

typedef struct {
    dem_options dem;
    datum_choice datum;
    source_options lens; /* also the number of threads */
    bool use_motion;
    double max_tilt_deg;
    copy_set copies;
    split_plan split;
} label_options;

/* NULL for one plain copy of each photo, or "paper" or "paper-test". False for any other name. */
bool label_options_preset(const char *name, label_options *options);

/* Starts as all zeros. */
typedef struct {
    photo_list photos; /* each has a height or a refusal */
    dataset *set;      /* the copies */
    dataset_notes notes;
} label_result;

/* inputs ends in NULL. Writes images/ and labels.csv, or nothing if it fails, as it does when no
 * photo gets a label. Clear the result either way. */
alight_status label_photos(const char *const *inputs, const label_options *options,
                           const staging *stage, label_result *result, alight_error *error);
void label_result_clear(label_result *result);

#endif
