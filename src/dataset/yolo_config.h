/* What Ultralytics' data.yaml or Darknet's obj.data says: the classes, and where the splits are. */
#ifndef ALIGHT_DATASET_YOLO_CONFIG_H
#define ALIGHT_DATASET_YOLO_CONFIG_H

#include "dataset/reader.h"

typedef struct {
    GPtrArray *places[SPLIT_COUNT]; /* folders or list files, as written */
    char *root;                     /* Ultralytics' path, or NULL */
    char *names_file;               /* Darknet's, as written, or NULL */
    GPtrArray *names;               /* Ultralytics' */
    bool has_keypoints;
} yolo_config;

/* path may be NULL, for no settings. Clear the config whatever the result. */
alight_status yolo_config_read(const char *path, yolo_config *config, alight_error *error);
void yolo_config_clear(yolo_config *config);

#endif
