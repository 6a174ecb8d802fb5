/* Batch norm's running figures trail the weights, and carry bfloat16's rounding. Among few samples
 * one can hold nearly all of a channel's variance, and those small errors then grow from layer to
 * layer until its outputs saturate. */
#ifndef ALIGHT_TRAIN_LOOP_NORMS_H
#define ALIGHT_TRAIN_LOOP_NORMS_H

#include "train/loop/run.h"

/* If the training samples are few, measures the figures of run->net afresh, in float32. */
alight_status norms_remeasure(const train_run *run, alight_error *error);

#endif
