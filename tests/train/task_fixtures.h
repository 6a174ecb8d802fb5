/* Analytic pictures in the working directory, and tasks on them. */
#ifndef ALIGHT_TESTS_TRAIN_TASK_FIXTURES_H
#define ALIGHT_TESTS_TRAIN_TASK_FIXTURES_H

#include "input/harness.h"
#include "train/tasks/kind.h"

#define FIELDS(...)                                                                                \
    ((dataset_fields){(const dataset_field[]){__VA_ARGS__},                                        \
                      sizeof((const dataset_field[]){__VA_ARGS__}) / sizeof(dataset_field)})

/* Adds a training picture that is already saved, and returns its index. */
int add_picture(dataset *set, const char *path, int width_px, int height_px, dataset_fields fields);

/* Black, with a red rectangle for each box of class 0 and a green one for class 1. */
int add_rectangles(dataset *set, int width_px, int height_px, dataset_fields fields,
                   const dataset_box *boxes, int count);

/* Ground that is black under the camera, and one level brighter for each CONE_M_PER_LEVEL from
 * there. A square of it has a mean level of CONE_MEAN_LEVEL_PER_M times its side. */
#define CONE_M_PER_LEVEL 0.5
#define CONE_MEAN_LEVEL_PER_M ((M_SQRT2 + asinh(1)) / 6 / CONE_M_PER_LEVEL)
alight_image cone_picture(const alight_camera *camera, double height_m); /* g_free the pixels */
int add_cone(dataset *set, const alight_camera *camera, double height_m, dataset_fields fields);

/* With the classes red and green. */
dataset *empty_dataset(void);

/* Finishes the dataset. The test fails if the task is refused. */
train_task *must_open(task_options options, dataset *set);

/* Samples from 0 on, round and round. A seed of 0 leaves them plain. */
task_batch *filled_batch(const train_task *task, int size, uint64_t seed);

const uint8_t *slot_pixels(const train_task *task, const task_batch *batch, int slot);
double slot_mean_level(const train_task *task, const task_batch *batch, int slot);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(train_task, task_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(task_batch, task_batch_destroy)

#endif
