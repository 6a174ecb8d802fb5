/* What the formats' writers share. */
#ifndef ALIGHT_DATASET_WRITER_H
#define ALIGHT_DATASET_WRITER_H

#include "dataset/write.h"

typedef struct {
    dataset *set;
    dataset_format format;
    bool copy_pictures, has_splits;
    const staging *stage;
    dataset_notes *notes;
} dataset_writer;

/* Called once for each picture, in order: reports progress, and copies the picture into folder. */
alight_status writer_place_picture(const dataset_writer *writer, int index, const char *folder,
                                   alight_error *error);

/* One name on each line, for the formats that have nothing else for classes. */
alight_status writer_list_classes(const dataset_writer *writer, const char *file,
                                  alight_error *error);

/* Notes that the fields of the classes and of the whole are lost. */
void writer_lose_outer_fields(const dataset_writer *writer);

/* Puts "original_" before the fields' names that the format uses itself. */
void writer_free_names(const dataset_writer *writer, dataset_fields fields,
                       const char *const *reserved);

/* The picture's name with another extension, under a folder. The caller frees it. */
char *writer_label_path(const char *folder, const dataset_image *image, const char *ending);

alight_status coco_write(const dataset_writer *writer, alight_error *error);
alight_status yolo_write(const dataset_writer *writer, alight_error *error);
alight_status voc_write(const dataset_writer *writer, alight_error *error);
alight_status csv_write(const dataset_writer *writer, alight_error *error);

#endif
