/* What the formats' readers share. */
#ifndef ALIGHT_DATASET_READER_H
#define ALIGHT_DATASET_READER_H

#include "dataset/picture_search.h"
#include "input/files.h"

#include <jansson.h>

enum {
    DATASET_MAX_MEGABYTES = 2000,     /* a file with all of the labels */
    DATASET_MAX_LIST_MEGABYTES = 200, /* a list of a split's pictures */
    DATASET_MAX_LABEL_MEGABYTES = 16, /* one picture's labels, or one field */
    DATASET_MAX_NAMES_MEGABYTES = 4,  /* class names and settings */
    DATASET_MAX_FIELDS = 1000         /* of one picture, box or class */
};

#define DATASET_MAX_SHARE 1.5 /* of a picture, in a box that reaches past its edge */

typedef struct {
    dataset *set;
    const dataset_read_options *options;
    const dataset_terms *terms;
    dataset_notes *notes;
    const char *folder; /* the dataset's */
    const char *file;   /* the one that was named or chosen, or NULL */
    GPtrArray *tree;    /* the files under folder, if no file was named */
    picture_search search;
    GHashTable *sizes;   /* options->sizes_from's pictures, by stem */
    GArray *fields;      /* gathered for the next picture, box or class */
    GStringChunk *texts; /* for those fields to borrow from */
    bool is_past_limits; /* a field was left out as too large, or as one too many */
} dataset_reader;

void reader_begin(dataset_reader *reader);
void reader_clear(dataset_reader *reader);

/* As file_text, but an empty file is fine, other encodings are refused, and the message names the
 * file. */
char *reader_text(const char *path, int max_megabytes, alight_error *error);

/* Adds the classes of --classes, or else of this file, if it is there. path may be NULL. */
alight_status reader_add_class_list(dataset_reader *reader, const char *path, alight_error *error);

/* Whether a field is one that networks are trained on, which must be a number. */
bool reader_is_label(const char *name);

void reader_gather(dataset_reader *reader, dataset_field field);

/* Gathers the members of an object but for the known ones, and borrows from it. */
void reader_gather_members(dataset_reader *reader, json_t *object, const char *const *known);

/* A number, or text that spells one; else NAN. */
double reader_number(const json_t *value);

/* The fields gathered so far, which are forgotten. They last until the next is gathered. */
dataset_fields reader_take_fields(dataset_reader *reader);

/* These two take the gathered fields, of which "group", "split", "iscrowd" and "difficult" become
 * members. A picture is looked for and measured, and its index returned. */
int reader_add_image(dataset_reader *reader, dataset_image image);
alight_status reader_add_box(dataset_reader *reader, int image_index, dataset_box box,
                             alight_error *error);

/* A picture's side: 0, for unknown, if it is not a plausible one. */
int reader_side_px(double side_px);

/* Refuses a picture whose size is not known, saying how to give it. */
alight_status dataset_need_size(const dataset_image *image, const dataset_terms *terms,
                                alight_error *error);

/* Puts where it happened before the message. */
alight_status reader_blame_at(const char *what, long number, alight_error *error);

/* The formats. Their messages name the file. */
alight_status coco_read(dataset_reader *reader, alight_error *error);
alight_status yolo_read(dataset_reader *reader, alight_error *error);
alight_status voc_read(dataset_reader *reader, alight_error *error);
alight_status csv_read(dataset_reader *reader, alight_error *error);

#endif
