/* What `alight train` prints. */
#ifndef ALIGHT_CLI_TRAIN_OUTPUT_H
#define ALIGHT_CLI_TRAIN_OUTPUT_H

#include "train/loop/train.h"

void train_print_list(bool json);

/* To standard error: a line for each validation, and a live one on a terminal. */
void train_print_progress(const train_progress *progress);

/* Takes the reference. */
void train_print_results(json_t *results, const char *folder, bool json);

#endif
