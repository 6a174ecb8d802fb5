/* Complete IoU (Zheng and others, 2020): the overlap, less penalties for the distance between the
 * centres and for the difference in shape. */
#ifndef ALIGHT_TRAIN_TASKS_CIOU_H
#define ALIGHT_TRAIN_TASKS_CIOU_H

typedef struct {
    double centre[2], size[2];
} centred_box;

typedef struct {
    double iou, complete;
    double shape_weight;  /* the paper's alpha, which the gradient takes as a constant */
    centred_box gradient; /* of `complete`, by the found box */
} box_agreement;

double centred_iou(const centred_box *a, const centred_box *b);

/* A shape_weight of NAN is worked out from the boxes. */
box_agreement complete_iou(const centred_box *found, const centred_box *wanted,
                           double shape_weight);

#endif
