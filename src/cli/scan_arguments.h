/* What `alight scan` was asked to do. */
#ifndef ALIGHT_CLI_SCAN_ARGUMENTS_H
#define ALIGHT_CLI_SCAN_ARGUMENTS_H

#include "cli/arguments.h"
#include "input/source.h"

typedef struct {
    common_arguments common;
    char **inputs;
    char *camera_path, *telemetry_path, *out_folder; /* or NULL */
    source_options source;                           /* borrows those paths */
    alight_options limits;
} scan_arguments;

/* False for wrong usage, which it has explained. Clear the arguments either way. */
bool scan_arguments_parse(char **argv, scan_arguments *arguments);
void scan_arguments_clear(scan_arguments *arguments);

#endif
