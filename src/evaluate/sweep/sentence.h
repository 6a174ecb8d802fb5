/* One plain sentence on where a model fails. */
#ifndef ALIGHT_EVALUATE_SWEEP_SENTENCE_H
#define ALIGHT_EVALUATE_SWEEP_SENTENCE_H

#include "evaluate/sweep/results.h"

/* "finds 41 % of people, and misses most prone people from 30 m up." That means more than half of
 * them at that height, and at each greater one. The arrays hold the scores of each pose in turn.
 * The caller frees it. */
char *sentence_about(const sweep_plan *plan, const sweep_score *all, const sweep_score *by_height,
                     const sweep_score *by_region);

#endif
