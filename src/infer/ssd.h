/* SSD7's default boxes, and its four raw heads: batch x (box, field) x row x column, finest first.
 * The fields are four offsets, the background's logit and one logit for each class. */
#ifndef ALIGHT_INFER_SSD_H
#define ALIGHT_INFER_SSD_H

#include "infer/layout.h"

enum {
    SSD_LEVELS = 4,
    SSD_BOXES_PER_CELL = 4,
    SSD_BACKGROUND_FIELD = 4,
    SSD_FIRST_CLASS_FIELD = 5
};

extern const detector_layout layout_ssd;

typedef struct {
    float x_px, y_px, width_px, height_px; /* x and y are the centre's */
} default_box;

typedef struct {
    int level, columns, rows;
    int input_width_px, input_height_px;
} ssd_head;

default_box ssd_default_box(const ssd_head *head, int box, int cell);

/* The offsets that decode to `wanted`. */
void ssd_encode(default_box from, const scored_box *wanted, float offsets[4]);

#endif
