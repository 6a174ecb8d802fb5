#ifndef ALIGHT_CLI_SWEEP_ARGUMENTS_H
#define ALIGHT_CLI_SWEEP_ARGUMENTS_H

#include "cli/arguments.h"
#include "cli/model_arguments.h"
#include "evaluate/sweep/gate.h"

typedef struct {
    common_arguments common;
    sweep_plan plan; /* settled */
    sweep_model models[SWEEP_MAX_MODELS];
    int model_count;
    requirement *requirements;
    int requirement_count;
    const char *out_folder;
    gboolean estimate_only;

    /* As typed; the above point into these. */
    model_arguments typed_models;
    char *texts[16], **typed_requirements;
} sweep_arguments;

/* Returns the exit status so far, having said why if that is not EXIT_DONE. Clear the arguments
 * whatever it is. */
int sweep_arguments_parse(char **argv, sweep_arguments *arguments);
void sweep_arguments_clear(sweep_arguments *arguments);

#endif
