/* A run's graph, with its first weights and frozen layers, and the engine that trains it. */
#ifndef ALIGHT_TRAIN_LOOP_NETWORK_H
#define ALIGHT_TRAIN_LOOP_NETWORK_H

#include "train/loop/run.h"

/* Needs the run's task. Where a checkpoint will give the weights, it loads none. */
alight_status network_prepare(train_run *run, alight_error *error);

engine_options network_engine_options(const train_run *run);

#endif
