/* What `alight label` was asked to do. */
#ifndef ALIGHT_CLI_LABEL_ARGUMENTS_H
#define ALIGHT_CLI_LABEL_ARGUMENTS_H

#include "cli/datasets.h"
#include "dataset/label/label.h"

typedef struct {
    dataset_arguments shared;
    char *dem_path, *dem_crs, *camera_path;
    gboolean allow_network;
    label_options options; /* borrows those */
} label_arguments;

/* False for wrong usage, which it has explained. Clear the arguments either way. */
bool label_arguments_parse(char **argv, label_arguments *arguments);
void label_arguments_clear(label_arguments *arguments);

#endif
