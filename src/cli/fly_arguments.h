/* The command line of `alight fly`. */
#ifndef ALIGHT_CLI_FLY_ARGUMENTS_H
#define ALIGHT_CLI_FLY_ARGUMENTS_H

#include "cli/arguments.h"
#include "cli/model_arguments.h"
#include "evaluate/fly/trial.h"

typedef struct {
    common_arguments common;
    trial_settings settings;
    alight_options limits;
    model_arguments models;
    long first;
    int count;
    bool traces;
    double trace_every_s;
    char *out_folder, *world;
} fly_arguments;

/* Returns EXIT_DONE, or says why not and returns the exit status. Clear them either way. */
int fly_arguments_parse(char **argv, fly_arguments *arguments);
void fly_arguments_clear(fly_arguments *arguments);

#endif
