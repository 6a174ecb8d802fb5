/* What `alight land` was asked to do. */
#ifndef ALIGHT_CLI_LAND_ARGUMENTS_H
#define ALIGHT_CLI_LAND_ARGUMENTS_H

#include "cli/lens_arguments.h"
#include "cli/model_arguments.h"
#include "mission/plan.h"

typedef struct {
    common_arguments common;
    gboolean check;
    char *link_url, *video, *out_folder, *replay_path; /* or NULL */
    lens_arguments lens;
    model_arguments models;
    mission_plan plan; /* borrows from the rest; it has no models or callbacks yet */
} land_arguments;

/* Returns EXIT_DONE, or says why not and returns the exit status. Clear them either way. */
int land_arguments_parse(char **argv, land_arguments *arguments);
void land_arguments_clear(land_arguments *arguments);

#endif
