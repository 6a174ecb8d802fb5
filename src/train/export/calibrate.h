/* The values that each node of a graph takes on typical data. */
#ifndef ALIGHT_TRAIN_EXPORT_CALIBRATE_H
#define ALIGHT_TRAIN_EXPORT_CALIBRATE_H

#include "train/export/export.h"

typedef struct {
    float low, high;
} value_range;

/* One range for each node, to be freed with g_free; NULL on failure. Each includes 0. */
value_range *calibrate_ranges(const graph *net, const export_options *options, alight_error *error);

#endif
