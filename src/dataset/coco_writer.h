/* Writes a COCO file one picture at a time, in constant memory. */
#ifndef ALIGHT_DATASET_COCO_WRITER_H
#define ALIGHT_DATASET_COCO_WRITER_H

#include "dataset/dataset.h"

#include <stdio.h>

/* The file's first member: the version of Alight's further fields. Other tools pass over it. */
#define COCO_VERSION_KEY "alight_dataset"
#define COCO_VERSION 1

typedef struct coco_writer coco_writer;

/* Borrows the stream and the classes until coco_writer_end. about becomes members of the top
 * object, such as info. The boxes wait in a nameless file in `folder`; NULL, with errno, if that
 * cannot be made. */
coco_writer *coco_writer_begin(FILE *stream, const char *folder, const dataset_class *classes,
                               int class_count, dataset_fields about);

/* Borrows nothing. Classes, pictures and boxes are numbered from 1 in the order given, unless they
 * have a field "id": give that to all of a kind or to none. A box's field "area" takes the place of
 * width times height. */
void coco_writer_add(coco_writer *writer, const dataset_image *image);

/* Frees the writer. False, with errno, if any write failed. The stream stays open. */
bool coco_writer_end(coco_writer *writer);

#endif
