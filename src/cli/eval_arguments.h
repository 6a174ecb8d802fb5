#ifndef ALIGHT_CLI_EVAL_ARGUMENTS_H
#define ALIGHT_CLI_EVAL_ARGUMENTS_H

#include "cli/arguments.h"
#include "cli/model_arguments.h"
#include "evaluate/eval/assessment.h"

typedef struct {
    common_arguments common;
    assessment_request request; /* borrows from the rest */
    model_arguments models;
    char *out_folder, *truth, *split, *from, *origin, *pictures, *class_file, *size;
    char **predictions, **by, **classes, **strays;
} eval_arguments;

/* Returns EXIT_DONE, or says why not and returns the exit status. Clear them either way. */
int eval_arguments_read(char **argv, eval_arguments *arguments);
void eval_arguments_clear(eval_arguments *arguments);

#endif
