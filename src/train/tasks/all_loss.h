/* The loss of the `alight` network. Cells are assigned to objects first, and the loss then takes
 * that as given. */
#ifndef ALIGHT_TRAIN_TASKS_ALL_LOSS_H
#define ALIGHT_TRAIN_TASKS_ALL_LOSS_H

#include "train/tasks/all.h"

typedef struct {
    int width_px, height_px, class_count;
    const double *class_weights, *background_weights;
    const task_slot *slots; /* their targets and ground */
    int sample_count;
} all_batch;

/* One output of one sample. */
typedef struct {
    int stride_px, channels, columns, rows;
    ptrdiff_t cells, first; /* in each channel; where the sample starts */
} cell_map;

cell_map all_map(const all_batch *batch, int output, int sample);

typedef struct {
    const target *object;
    int sample, level, column, row;
    double iou;
    double quality; /* what its class's score should be, and its weight in the other terms */
} cell_match;

/* A new array of cell_match, in the order of the samples, with no cell in it twice. */
GArray *all_assign(const all_batch *batch, const float *const *outputs);

/* The cells whose centres lie in the box, or next to it if it is small: from, and one past. */
void all_cells_in(const cell_map *map, const scored_box *box, int columns[2], int rows[2]);

double all_loss(const all_batch *batch, const GArray *matches, const float *const *outputs,
                float *const *gradients, const rank_group *ranks);

#endif
