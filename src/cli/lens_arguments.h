/* The options that describe a camera: --camera, --fov and --mount. */
#ifndef ALIGHT_CLI_LENS_ARGUMENTS_H
#define ALIGHT_CLI_LENS_ARGUMENTS_H

#include "cli/arguments.h"
#include "input/source.h"

/* Zero is an empty one. */
typedef struct {
    char *camera_path, *fov, *mount;
} lens_arguments;

/* Appends to an array of GOptionEntry. */
void lens_arguments_offer(lens_arguments *arguments, GArray *entries);

/* Sets the lens and mount of `source`, which then borrows the path. If false, it has said why. */
bool lens_arguments_read(const lens_arguments *arguments, source_options *source);

void lens_arguments_clear(lens_arguments *arguments);

#endif
