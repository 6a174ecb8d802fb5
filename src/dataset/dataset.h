/* Labelled pictures, whatever format they come from or go to. */
#ifndef ALIGHT_DATASET_DATASET_H
#define ALIGHT_DATASET_DATASET_H

#include <alight/alight.h>

#include <glib.h>

typedef enum { FIELD_NUMBER, FIELD_TEXT, FIELD_JSON } dataset_field_kind;

/* Anything said of a picture or box beyond the members below, such as slope_deg or height_m. */
typedef struct {
    const char *name;
    dataset_field_kind kind;
    union {
        double number;    /* NAN is written as unknown */
        const char *text; /* UTF-8; of FIELD_JSON, an array, an object, true, false or null */
    };
} dataset_field;

typedef struct {
    const dataset_field *items;
    int count;
} dataset_fields;

typedef struct {
    const char *name;
    dataset_fields fields;
} dataset_class;

typedef struct {
    alight_box box; /* the picture's top left corner is 0, 0: a box on its first pixel is 0 0 1 1 */
    int class_index;
    bool crowd;     /* COCO: many objects in one box */
    bool difficult; /* VOC: neither a hit nor a miss */
    dataset_fields fields;
} dataset_box;

typedef enum { SPLIT_NONE, SPLIT_TRAIN, SPLIT_VAL, SPLIT_TEST, SPLIT_COUNT } dataset_split;

typedef struct {
    const char *name;        /* with its extension, under the folder of pictures */
    const char *path;        /* where the picture was found, or NULL */
    int width_px, height_px; /* 0 if not known */
    const char *group;       /* the world or source photo, which a split keeps whole; or NULL */
    dataset_split split;
    dataset_fields fields;
    const dataset_box *boxes;
    int box_count;
} dataset_image;

typedef struct dataset_storage dataset_storage;

/* Owns everything that it points to. */
typedef struct {
    dataset_image *images;
    dataset_class *classes;
    int image_count, class_count, box_count;
    dataset_fields fields; /* of the whole, such as COCO's info and licenses */
    dataset_storage *storage;
} dataset;

static inline dataset_field field_number(const char *name, double number)
{
    return (dataset_field){.name = name, .kind = FIELD_NUMBER, .number = number};
}

static inline dataset_field field_text(const char *name, const char *text)
{
    return (dataset_field){.name = name, .kind = FIELD_TEXT, .text = text};
}

static inline dataset_field field_json(const char *name, const char *json)
{
    return (dataset_field){.name = name, .kind = FIELD_JSON, .text = json};
}

/* NULL if there is none of that name. */
const dataset_field *fields_find(dataset_fields fields, const char *name);

/* NAN if it is absent or not a number. */
double fields_number(dataset_fields fields, const char *name);

/* Whether it says nothing: NAN, "", [], {} or null. */
bool field_is_empty(const dataset_field *field);

/* "train", "val", "test"; NULL for SPLIT_NONE. */
const char *split_name(dataset_split split);

/* Also knows "valid", "validation" and so on, in any letter case. */
dataset_split split_from_name(const char *name);

/* ---- Building one. Each function copies all that it is given. ---- */

dataset *dataset_create(void);
void dataset_destroy(dataset *set); /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dataset, dataset_destroy)

/* These return the new index. An image's boxes are not looked at. */
int dataset_add_class(dataset *set, const dataset_class *added);
int dataset_add_image(dataset *set, const dataset_image *added);

/* The index of the first class of this name, which is added if there is none. */
int dataset_class_named(dataset *set, const char *name);

/* In any order of images. They show in their images after dataset_finish, which is called once. */
void dataset_add_box(dataset *set, int image_index, const dataset_box *added);
void dataset_finish(dataset *set);

/* Copies that last as long as the dataset. NULL gives NULL. */
const char *dataset_keep_text(dataset *set, const char *text);
dataset_fields dataset_keep_fields(dataset *set, dataset_fields fields);

#endif
