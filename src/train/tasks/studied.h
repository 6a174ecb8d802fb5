/* The real pictures that a network was trained on, in this run or in those that it comes from, by
 * the checksums of their files. What it finds in them says nothing of what it will find in flight.
 */
#ifndef ALIGHT_TRAIN_TASKS_STUDIED_H
#define ALIGHT_TRAIN_TASKS_STUDIED_H

#include "train/tasks/kind.h"

/* Sets task->studied, and each picture's is_new_and_real. inherited may be NULL. */
void studied_gather(train_task *task, const json_t *inherited, dataset_notes *notes);

void studied_describe(const train_task *task, json_t *metadata);

#endif
