/* The command line of `alight synth`. */
#ifndef ALIGHT_CLI_SYNTH_ARGUMENTS_H
#define ALIGHT_CLI_SYNTH_ARGUMENTS_H

#include "cli/arguments.h"
#include "sim/synth/options.h"

typedef struct {
    common_arguments common;
    synth_options options;
    const char *out_folder;
    gboolean truth_maps, list;
    /* What the options point to. */
    char **operands, **models, *texts[12 + SYNTH_NUMBER_COUNT];
} synth_arguments;

/* False after saying what is wrong. Clear the arguments whatever the result. */
bool synth_arguments_parse(char **argv, synth_arguments *arguments);
void synth_arguments_clear(synth_arguments *arguments);

#endif
