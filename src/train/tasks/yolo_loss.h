/* YOLOv7's loss (Wang, Bochkovskiy and Liao, 2022): in each level the mean of 1 - CIoU and of the
 * classes' cross-entropy over the matches, and of the objectness's over all places. As its makers
 * have it, the sum is multiplied by the batch's size. Unlike them, objectness counts for more where
 * objects are few. */
#ifndef ALIGHT_TRAIN_TASKS_YOLO_LOSS_H
#define ALIGHT_TRAIN_TASKS_YOLO_LOSS_H

#include "run/ranks.h"
#include "train/tasks/yolo_assign.h"

/* For 80 classes at 640x640; the loss scales them to others. */
typedef struct {
    double box, objectness, classes;
} yolo_gains;

/* As task_loss. */
double yolo_loss(const yolo_heads *heads, yolo_gains gains, const yolo_assignment *assignment,
                 const float *const *outputs, float *const *gradients, const rank_group *ranks);

#endif
