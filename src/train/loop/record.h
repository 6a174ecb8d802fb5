/* run.json: the settings and data that a run began with, to which a resumed run is held. */
#ifndef ALIGHT_TRAIN_LOOP_RECORD_H
#define ALIGHT_TRAIN_LOOP_RECORD_H

#include "train/loop/run.h"

/* Fixes the run's settings, architecture and threads: from its record if it is resumed, or else
 * from the preset, the model that it fine-tunes and what was typed. Writes nothing. */
alight_status record_settle(train_run *run, alight_error *error);

/* Once the data is read: makes a new run's record, or holds the data to the old one. */
alight_status record_data(train_run *run, alight_error *error);

#endif
