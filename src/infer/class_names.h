/* The names of a detector's classes. */
#ifndef ALIGHT_INFER_CLASS_NAMES_H
#define ALIGHT_INFER_CLASS_NAMES_H

#include <alight/model.h>

enum { COCO_CLASS_COUNT = 80 };

/* Zero is an empty one. Clear it whether or not filling it succeeds. */
typedef struct {
    char **names;
    int count;
} class_names;

/* Copies names, or with NULL numbers the classes from "0". False if memory ran out. */
bool class_names_fill(class_names *list, const char *const *names, int count);

/* A list of strings, or a dict of them keyed 0 to n - 1, in JSON or as Python's repr writes it. */
bool class_names_parse(class_names *list, const char *text);

void class_names_clear(class_names *list);

#endif
