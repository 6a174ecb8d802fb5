/* The loop itself: steps, validations and checkpoints, until the schedule ends. */
#ifndef ALIGHT_TRAIN_LOOP_STEPS_H
#define ALIGHT_TRAIN_LOOP_STEPS_H

#include "train/loop/run.h"

/* Every rank calls it. *stopped is set if the user asked for that; the run is then saved. */
alight_status steps_run(train_run *run, bool *stopped, alight_error *error);

#endif
