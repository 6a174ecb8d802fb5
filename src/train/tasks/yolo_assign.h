/* YOLOv7's label assignment. The candidates for an object are the anchors within a factor of four
 * of its size, at its cell and the two nearest. SimOTA (Ge and others, "YOLOX", 2021) then gives
 * each object the cheapest of all candidates, as many as its ten best overlaps add up to. */
#ifndef ALIGHT_TRAIN_TASKS_YOLO_ASSIGN_H
#define ALIGHT_TRAIN_TASKS_YOLO_ASSIGN_H

#include "train/tasks/ciou.h"
#include "train/tasks/targets.h"

#include <math.h>

enum { YOLO_LEVELS = 3, YOLO_ANCHORS = 3, YOLO_OBJECT_FIELD = 4, YOLO_FIRST_CLASS_FIELD = 5 };

typedef struct {
    head_shapes shapes;
    const float (*anchors_px)[2]; /* finest level first */
} yolo_heads;

typedef struct {
    int level, anchor, column, row;
    ptrdiff_t offset; /* of its first field in its level's output */
} yolo_place;

/* All of it is a constant to the gradient. */
typedef struct {
    yolo_place place;
    centred_box wanted_px;
    int class_index;
    double objectness, shape_weight;
} yolo_match;

typedef struct {
    int sample_count;
    GArray *matches;  /* of yolo_match; a place may have several */
    GArray *left_out; /* of yolo_place: their objectness is not taught, unless they are matched */
} yolo_assignment;

yolo_heads yolo_shapes(int width_px, int height_px, int class_count, const float (*anchors_px)[2]);

/* Each sample has an array of target. */
yolo_assignment yolo_assign(const yolo_heads *heads, GArray *const *targets, int sample_count,
                            const float *const *outputs);
void yolo_assignment_clear(yolo_assignment *assignment);

/* The box that a place predicts, and if asked, each number's derivative by its own field. */
centred_box yolo_predicted_px(const yolo_heads *heads, const float *const *outputs,
                              const yolo_place *place, centred_box *derivatives);

static inline double logistic(double logit)
{
    return 1 / (1 + exp(-logit));
}

#endif
