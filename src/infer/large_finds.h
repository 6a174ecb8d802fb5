/* The network sees about 350 pixels around a cell, and cuts a larger thing into fragments. A
 * coarser view sees it whole. */
#ifndef ALIGHT_INFER_LARGE_FINDS_H
#define ALIGHT_INFER_LARGE_FINDS_H

#include "infer/cells.h"

typedef struct {
    float zoom; /* of the fine view */
    float nms_iou;
    float sure_score; /* a weaker box displaces no stronger one */
} large_rules;

/* Puts the large objects of `coarse` into `fine`, in place of their fragments. Both are in the
 * picture's pixels, best first. False if memory ran out. */
bool large_finds_merge(find_list *fine, const find_list *coarse, large_rules rules);

#endif
