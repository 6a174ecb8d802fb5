/* A run between two steps, as one safetensors file that is replaced whole or not at all. */
#ifndef ALIGHT_TRAIN_LOOP_CHECKPOINT_H
#define ALIGHT_TRAIN_LOOP_CHECKPOINT_H

#include "train/loop/run.h"

/* If any value is not finite, it clears *finite and leaves the last checkpoint as it is. */
alight_status checkpoint_save(const train_run *run, bool *finite, alight_error *error);

/* Into the run's state, its engine and its best weights. */
alight_status checkpoint_load(train_run *run, alight_error *error);

#endif
