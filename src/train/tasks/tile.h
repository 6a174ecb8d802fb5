/* A picture laid on a network's input, at some zoom and attitude, with its boxes. */
#ifndef ALIGHT_TRAIN_TASKS_TILE_H
#define ALIGHT_TRAIN_TASKS_TILE_H

#include "train/tasks/kind.h"

/* It is mirrored first, and then its axes are swapped. */
typedef struct {
    alight_box spot; /* where the whole picture lies */
    alight_box pane; /* the part of the input that may show it */
    bool mirrored_x, mirrored_y, swapped;
} tile;

/* The size and attitude of a sample's source, with all of the input as its pane. Its place is left
 * to the caller. */
tile tile_draw(const train_task *task, const task_sample *sample, vec2 zoom, unsigned augment,
               random_stream *random);

/* As the sample's plain input has it. */
tile tile_plain(const train_task *task, const task_sample *sample);

/* From a labelled box to the input. */
alight_box tile_box(const train_task *task, int image, const tile *laid, alight_box labelled);

/* From a point of the input to a picture whose sides are 1. */
vec2 tile_share_at(const tile *laid, vec2 at_px);

/* Appends a target for each box that shows. */
void tile_add_targets(const train_task *task, int image, const tile *laid, GArray *targets);

/* Paints it, and adds its targets to the slot. */
alight_status tile_lay(const train_task *task, const task_sample *sample, const tile *laid,
                       const tint *colour, task_slot *slot, const planes *canvas,
                       alight_error *error);

#endif
