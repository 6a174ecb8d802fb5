/* The pixels of samples: checked before training, and kept in memory as far as there is room. */
#ifndef ALIGHT_TRAIN_TASKS_PICTURES_H
#define ALIGHT_TRAIN_TASKS_PICTURES_H

#include "train/tasks/kind.h"

/* Checks every picture and its labels, and lists the samples. Training draws all of them equally
 * often, so the first that fit stay in memory, and nothing is ever evicted. */
alight_status pictures_gather(train_task *task, size_t cache_bytes, dataset_notes *notes,
                              alight_error *error);

/* Into decoding->colour. The message names the picture. */
alight_status pictures_decode(const train_task *task, int image, picture *decoding,
                              alight_error *error);

/* A sample's source, or else its plain input. The pixels last until the slot's next use, and may
 * be given to paint(). */
alight_status pictures_cut(const train_task *task, const task_sample *sample, bool source,
                           task_slot *slot, alight_image *pixels, alight_error *error);

/* With the task's filter, to levels. */
void pictures_resize(const train_task *task, const alight_image *image, const picture_cut *cut,
                     resizer *resizing, uint8_t *out);

#endif
