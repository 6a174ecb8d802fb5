/* Pairs the pictures and label files of a YOLO folder, and finds their splits and classes. */
#ifndef ALIGHT_DATASET_YOLO_LAYOUT_H
#define ALIGHT_DATASET_YOLO_LAYOUT_H

#include "dataset/yolo_config.h"

/* Paths are relative to the layout's folder. */
typedef struct {
    char *key;          /* the picture's path without its extension */
    const char *labels; /* or NULL, for a picture with nothing in it */
    char *picture;      /* NULL if neither found nor listed */
    bool is_present;    /* the picture */
    dataset_split split;
} yolo_item;

typedef struct {
    char *folder;
    yolo_config config;
    GPtrArray *tree;
    GPtrArray *items; /* of yolo_item, sorted */
    GHashTable *by_key;
} yolo_layout;

/* Also adds the classes to the reader's dataset. Clear the layout whatever the result. */
alight_status yolo_layout_read(dataset_reader *reader, yolo_layout *layout, alight_error *error);
void yolo_layout_clear(yolo_layout *layout);

#endif
