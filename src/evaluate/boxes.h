/* Scores detections as COCO does: match once, then score any number of subsets of the pictures. */
#ifndef ALIGHT_EVALUATE_BOXES_H
#define ALIGHT_EVALUATE_BOXES_H

#include "evaluate/interval.h"
#include <alight/alight.h>

/* A model is run down to this, as average precision needs the unsure detections too. */
#define BOXES_LOWEST_SCORE 0.001

enum {
    BOXES_MAX_FOUND = 100, /* the best of one class in one picture; the rest are not scored */
    BOXES_CURVE_POINTS = 101,
    BOXES_COCO_FIGURES = 12
};

typedef struct {
    alight_box box;
    int picture, class_index;
    double area_px2; /* decides small, medium or large; NAN: width times height */
    bool crowd;      /* absorbs any number of detections */
    bool difficult;  /* absorbs one; neither kind is a hit or a miss */
} true_box;

typedef struct {
    alight_box box;
    int picture, class_index;
    double score;
} found_box;

/* Boxes come in any order. All numbers are finite, and all indices within their counts. */
typedef struct {
    const true_box *truths;
    const found_box *found;
    int truth_count, found_count, picture_count, class_count;
    const int *groups; /* each picture's world, for the intervals; or NULL */
} box_set;

/* IoU; of a crowd, the share of the detection that lies inside it. */
double boxes_overlap(const alight_box *found, const alight_box *truth, bool crowd);

typedef struct box_matches box_matches; /* may be scored from many threads at once */

/* Borrows the set's arrays for as long as the result lives. */
box_matches *boxes_match(const box_set *set, int threads);
void box_matches_free(box_matches *matches); /* accepts NULL */

/* At IoU 0.5: the index in found of the detection that hit a true box, or -1. */
int boxes_finder_of(const box_matches *matches, int truth);

/* Whether there is such a detection, with at least this score. */
bool boxes_is_found(const box_matches *matches, int truth, double min_score);

/* At IoU 0.5: whether a detection is a false alarm. */
bool boxes_is_false(const box_matches *matches, int found);

typedef struct {
    const int *pictures; /* each once; equal scores rank in this order. NULL: all, by index */
    int picture_count;
    double min_score; /* for precision, recall and the counts; AP uses every detection */
    int threads;      /* 0 or 1 starts none */
} box_query;

/* Figures are NAN without any true box, and precision without any detection. */
typedef struct {
    int truths, hits, false_alarms;     /* at IoU 0.5 and min_score */
    estimate precision, recall;         /* of those counts; recall is the detection rate */
    estimate ap50, ap50_95;             /* means over the classes that have true boxes */
    double best_precision, best_recall; /* each class at the score that gives its best F1 */
    double coco[BOXES_COCO_FIGURES];    /* in the usual order; -1 where no true box is that size */
    double curve[BOXES_CURVE_POINTS];   /* precision at recall 0, 0.01 ... 1, at IoU 0.5 */
    int unit_count;                     /* what the intervals rest on */
    bool units_are_groups;
    int unscored; /* detections past BOXES_MAX_FOUND that reach min_score */
} box_figures;

/* Takes time in proportion to the subset. per_class is NULL, or room for each class. */
box_figures boxes_score(const box_matches *matches, const box_query *query, box_figures *per_class);

#endif
