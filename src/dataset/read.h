/* Reads a dataset in any of the formats. docs/datasets.md describes them. */
#ifndef ALIGHT_DATASET_READ_H
#define ALIGHT_DATASET_READ_H

#include "dataset/notes.h"

/* YOLO is Ultralytics' layout and DARKNET the older one; reading does not tell them apart. */
typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_COCO,
    FORMAT_YOLO,
    FORMAT_DARKNET,
    FORMAT_VOC,
    FORMAT_CSV,
    FORMAT_COUNT
} dataset_format;

/* "coco", "yolo" and so on. */
const char *format_name(dataset_format format);
dataset_format format_from_name(const char *name);

/* What a CSV's x and y are. */
typedef enum { ORIGIN_UNKNOWN, ORIGIN_CORNER, ORIGIN_CENTRE } box_origin;
box_origin origin_from_name(const char *name);

/* What the user types to set each option, for the advice in messages. */
typedef struct {
    const char *format, *origin, *images, *classes;
    const char *or_sizes, *or_bare; /* ends of sentences, or empty where there is no such way */
} dataset_terms;

extern const dataset_terms dataset_convert_terms;

/* All zeros are the defaults. */
typedef struct {
    dataset_format format; /* else told from the files */
    box_origin origin;
    const char *pictures_folder; /* else they are looked for around the dataset */
    const char *classes_path;    /* names, one on each line */
    const dataset *sizes_from;   /* has the sizes of pictures that are not there */
    int width_px, height_px;     /* of pictures whose size nothing else tells */
    bool plain_fields_only;      /* COCO's arrays and objects, such as outlines, are left out */
    bool without_pictures;       /* COCO's are not looked for */
    bool labels_optional;        /* a folder without labels gives its pictures, with no boxes */
    bool for_scoring; /* COCO's ids stand in for absent names, and a table needs no boxes */
    const dataset_terms *terms; /* else convert's */
} dataset_read_options;

/* path is a folder or the file that describes it. Fails as a whole at the first bad label, with a
 * message that names its file; *out is then NULL. Sets options->format. */
alight_status dataset_read(const char *path, dataset_read_options *options, dataset **out,
                           dataset_notes *notes, alight_error *error);

#endif
