/* Names of files in a dataset's folder. The caller frees what is returned. */
#ifndef ALIGHT_DATASET_PATHS_H
#define ALIGHT_DATASET_PATHS_H

#include "dataset/dataset.h"

/* Every file under a folder, relative to it, sorted. Hidden ones are left out. NULL on failure. */
GPtrArray *path_list_tree(const char *folder, alight_error *error);

/* The last part, within path. */
const char *path_leaf(const char *path);

/* In any letter case; ending has its dot. */
bool path_ends_in(const char *path, const char *ending);

/* What labelling tools take for a picture. */
bool path_is_picture(const char *path);

/* The path without its extension. */
char *path_stem(const char *path);

/* A relative path without the folders that only tell the layout: "images/val/a/1.jpg" is "a/1.jpg".
 * Sets *split if one of them names a split. */
char *path_without_layout(const char *path, dataset_split *split);

#endif
