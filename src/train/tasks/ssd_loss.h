/* SSD's loss (Liu and others, 2016): smooth L1 on the matched boxes, and softmax on those and on
 * the hardest of the background, over the number of matches. */
#ifndef ALIGHT_TRAIN_TASKS_SSD_LOSS_H
#define ALIGHT_TRAIN_TASKS_SSD_LOSS_H

#include "run/ranks.h"
#include "train/tasks/targets.h"

head_shapes ssd_shapes(int width_px, int height_px, int class_count);

/* As task_loss. Each sample has an array of target. */
double ssd_loss(const head_shapes *heads, GArray *const *targets, int sample_count,
                const float *const *outputs, float *const *gradients, const rank_group *ranks);

#endif
