/* The labels that answers are held against, and ways to find a picture or class in them. */
#ifndef ALIGHT_EVALUATE_EVAL_TRUTH_H
#define ALIGHT_EVALUATE_EVAL_TRUTH_H

#include "dataset/ids.h"
#include "dataset/read.h"
#include "evaluate/boxes.h"

/* A true slope: of a box, or of a whole picture that has none. */
typedef struct {
    int picture, box; /* box is an index into the truth's boxes, or -1 */
    double slope_deg;
} true_slope;

/* Pictures and classes have the dataset's indices. */
typedef struct {
    const char *path;
    dataset *set;
    true_box *boxes; /* picture after picture */
    int *first_box;  /* of each picture, and one past the last */
    true_slope *slopes;
    int *first_slope;
    int *groups;        /* of each picture */
    bool *class_wanted; /* of each class */
    id_table picture_ids, class_ids;
    bool has_ids;
    unsigned asked_splits; /* a bit for each; of pictures with one name, theirs is meant */
    GHashTable *classes_by_name, *pictures_by_name;
} ground_truth;

/* Each of classes, a list that ends in NULL or is NULL for all, is NAME or NAME=THEIRS. Clear the
 * truth whatever the result. */
alight_status truth_read(const char *path, dataset_read_options options, const char *const *classes,
                         ground_truth *truth, dataset_notes *notes, alight_error *error);
void truth_clear(ground_truth *truth);

/* By its whole name, else the most of its last parts, else the last without the extension. */
alight_status truth_find_picture(ground_truth *truth, const char *name, int *picture,
                                 alight_error *error);

/* In any letter case; -1 if there is none. */
int truth_find_class(const ground_truth *truth, const char *name);

/* "a, b, c and 7 more". The caller frees it. */
char *truth_class_list(const ground_truth *truth);
char *name_list(const char *const *names, int count);

/* The labels of boxes[index]. */
const dataset_box *truth_label(const ground_truth *truth, int index);

/* Whether any picture has a number in this field. */
bool truth_has_number(const ground_truth *truth, const char *field);

/* The pictures of the splits whose bits are set, in order of their ids, as COCO ranks ties. */
GArray *truth_choose(const ground_truth *truth, unsigned splits);

/* A bit for each split that has pictures, SPLIT_NONE included. */
unsigned truth_splits(const ground_truth *truth);

#endif
