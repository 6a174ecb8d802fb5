/* Divides a dataset into training, validation and test pictures. */
#ifndef ALIGHT_DATASET_SPLIT_H
#define ALIGHT_DATASET_SPLIT_H

#include "dataset/notes.h"

typedef struct {
    double percent[SPLIT_COUNT]; /* all zero: do not split */
    /* NULL or "group" keeps a world or source photo on one side, and "random" nothing. Any other
     * word is a field of the pictures, whose equal values stay together. */
    const char *by;
    guint32 seed;
} split_plan;

/* "70/10/20" is train, val and test; "80/20" is train and val. */
alight_status split_parse(const char *text, split_plan *plan, alight_error *error);

int split_count(const dataset *set, dataset_split split); /* its pictures */

/* Appends what the picture is grouped by: that field, or for NULL its group, world or source. False
 * if it has none. */
bool split_key(const dataset_image *image, const char *by, GString *key);

/* Replaces every picture's split. The result does not depend on the pictures' order. */
alight_status split_apply(dataset *set, const split_plan *plan, dataset_notes *notes,
                          alight_error *error);

#endif
