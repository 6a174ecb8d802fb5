/* Average precision and recall of one class, in each of COCO's cases. */
#ifndef ALIGHT_EVALUATE_PRECISION_H
#define ALIGHT_EVALUATE_PRECISION_H

#include "evaluate/matches.h"
#include "evaluate/ranking.h"

/* A slot is a picture's place in the subset that is scored. */
typedef struct {
    outcome result;
    int slot;
    float on_ap50, on_ap; /* its influence on the class's AP50 and AP50-95 */
} scored_detection;

typedef struct {
    scored_detection *found; /* by slot */
    int *truth_slots;        /* of the true boxes that count */
    int found_count, truth_count;
    int truths_of_size[SIZE_COUNT];

    double coco[BOXES_COCO_FIGURES]; /* NAN without true boxes */
    double curve[BOXES_CURVE_POINTS];
    double best_precision, best_recall;
    double truth_on_ap50, truth_on_ap; /* the influence of each true box */
} scored_class;

/* Fills in the figures and the influences. */
void precision_measure(scored_class *kind, ranking *ranks);

#endif
