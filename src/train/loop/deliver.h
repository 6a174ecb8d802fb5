/* The best weights as ONNX files, float and int8, each scored the way that users will run it. */
#ifndef ALIGHT_TRAIN_LOOP_DELIVER_H
#define ALIGHT_TRAIN_LOOP_DELIVER_H

#include "train/loop/run.h"

/* Adds "float", and "int8" with the accuracy lost, to the results. */
alight_status deliver_models(const train_run *run, json_t *results, alight_error *error);

/* Goes through the same on a few samples, and puts what the whole will take into the run's clock.
 */
alight_status deliver_rehearse(train_run *run, alight_error *error);

#endif
