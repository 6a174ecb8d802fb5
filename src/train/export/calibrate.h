/* The values that each node of a graph takes on typical data. */
#ifndef ALIGHT_TRAIN_EXPORT_CALIBRATE_H
#define ALIGHT_TRAIN_EXPORT_CALIBRATE_H

#include "train/export/export.h"

typedef struct {
    float low, high;
} value_range;

typedef struct calibration calibration;

/* Runs the graph, which it borrows, on all that options->feed gives. NULL on failure. */
calibration *calibration_run(const graph *net, const export_options *options, alight_error *error);
void calibration_destroy(calibration *seen);

double calibration_mean(const calibration *seen, int node, int channel);

/* The range around 0 whose 256 levels hold the node's values with the least squared error, from
 * rounding and from clipping together. Values below `floor` count as equal to it. */
value_range calibration_range(const calibration *seen, int node, float floor);

#endif
