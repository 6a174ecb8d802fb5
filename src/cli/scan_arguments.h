/* What `alight scan` was asked to do. */
#ifndef ALIGHT_CLI_SCAN_ARGUMENTS_H
#define ALIGHT_CLI_SCAN_ARGUMENTS_H

#include "cli/lens_arguments.h"
#include "cli/model_arguments.h"

typedef struct {
    common_arguments common;
    char **inputs;
    lens_arguments lens;
    char *telemetry_path, *out_folder; /* or NULL */
    source_options source;             /* borrows those paths */
    alight_options limits;
    model_arguments models;
} scan_arguments;

/* Returns EXIT_DONE, or says why not and returns the exit status. Clear the arguments either way.
 */
int scan_arguments_parse(char **argv, scan_arguments *arguments);
void scan_arguments_clear(scan_arguments *arguments);

#endif
