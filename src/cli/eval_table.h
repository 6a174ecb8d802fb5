/* An assessment, for the terminal. */
#ifndef ALIGHT_CLI_EVAL_TABLE_H
#define ALIGHT_CLI_EVAL_TABLE_H

#include "evaluate/eval/assessment.h"

/* out_folder may be NULL. */
void eval_table_print(const assessment *result, const char *out_folder);

#endif
