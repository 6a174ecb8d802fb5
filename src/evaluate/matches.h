/* What matching hands to scoring. A case is one of COCO's four ranges of size at one of its ten
 * bounds on IoU, and is bit 10 * size + bound of a mask. */
#ifndef ALIGHT_EVALUATE_MATCHES_H
#define ALIGHT_EVALUATE_MATCHES_H

#include "evaluate/boxes.h"

enum { SIZE_COUNT = 4, BOUND_COUNT = 10, CASE_COUNT = SIZE_COUNT * BOUND_COUNT };

#define ALL_BOUNDS ((UINT64_C(1) << BOUND_COUNT) - 1)

typedef struct {
    double score;
    uint64_t hits : CASE_COUNT;
    uint64_t rank : 8; /* within its picture and class; BOXES_MAX_FOUND if it is not scored */
    uint64_t ignored : CASE_COUNT;
    uint64_t is_matched : 1; /* if not, all bounds of one size are alike */
} outcome;

/* A picture's boxes are members[starts[picture]] up to those of the next. */
typedef struct {
    int *starts, *members;
} picture_lists;

struct box_matches {
    box_set set;
    picture_lists truths, found;
    outcome *outcomes; /* of each detection */
    uint64_t *counted; /* of each true box: the cases in which it is to be found */
    int *finders;
};

#endif
