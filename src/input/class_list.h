/* Class names as people type or save them. */
#ifndef ALIGHT_INPUT_CLASS_LIST_H
#define ALIGHT_INPUT_CLASS_LIST_H

#include "input/files.h"

/* `source` is "coco", names between commas, or a file: a name on each line (numbered or not), one
 * row of names, or a YAML or JSON list or map, by itself or under `names`. The caller unrefs the
 * array of strings, which is not empty; NULL on failure. */
GPtrArray *class_list_read(const char *source, alight_error *error);

#endif
