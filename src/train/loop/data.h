/* A run's dataset: read, split, recognised again, and written out for `eval`. */
#ifndef ALIGHT_TRAIN_LOOP_DATA_H
#define ALIGHT_TRAIN_LOOP_DATA_H

#include "dataset/notes.h"
#include "train/loop/settings.h"

/* Every picture gets a split. NULL on failure. */
dataset *data_read(const train_settings *settings, dataset_notes *notes, alight_error *error);

/* Of the labels, the splits and the pictures' bytes, wherever they lie. The caller frees it. */
char *data_digest(const dataset *set, int threads);

/* train.json, val.json and test.json in a claimed folder: COCO, with the pictures' full paths. */
alight_status data_write_splits(const dataset *set, const char *folder, alight_error *error);

#endif
