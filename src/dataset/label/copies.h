/* Writes every copy of every photo, on all threads, and describes them as a dataset. */
#ifndef ALIGHT_DATASET_LABEL_COPIES_H
#define ALIGHT_DATASET_LABEL_COPIES_H

#include "dataset/label/copy.h"
#include "dataset/notes.h"

enum { COPIES_MAX_STEPS = 360 };

typedef struct {
    double values[COPIES_MAX_STEPS];
    int count;
} step_list;

/* Each photo gets a copy for every pair of a rotation and a zoom. */
typedef struct {
    copy_recipe recipe;
    step_list rotations_deg, zooms;
} copy_set;

/* Writes them under images/ and adds them to set. A photo that cannot be decoded is refused. */
alight_status copies_write(photo_list *photos, const copy_set *copies, int threads,
                           const staging *stage, dataset *set, dataset_notes *notes,
                           alight_error *error);

#endif
