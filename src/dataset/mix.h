/* A mix file: several datasets that are trained on as one. docs/datasets.md describes it. */
#ifndef ALIGHT_DATASET_MIX_H
#define ALIGHT_DATASET_MIX_H

#include "dataset/split.h"

#define MIX_KEY "alight_mix"

/* The fields that every picture of a mix gets. */
#define MIX_FIELD_PART "part"
#define MIX_FIELD_WEIGHT "weight" /* its part's share over the part's training pictures, or 0 */
#define MIX_FIELD_KEEP_PX "keep_px"
#define MIX_FIELD_UNLABELLED "unlabelled" /* names of classes, joined by commas */

bool mix_is_file(const char *path);

/* Every picture gets a split: its part's, its own, or else one by the plan, which is applied to
 * each part alone. NULL on failure, with a message that names the file and the part. */
dataset *mix_read(const char *path, const split_plan *plan, dataset_notes *notes,
                  alight_error *error);

/* False if the picture may show objects of this class that have no box. */
bool mix_labels_class(const dataset_image *image, const char *class_name);

#endif
