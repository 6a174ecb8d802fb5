/* Scores the answers as a whole, by class, and by each partition. */
#ifndef ALIGHT_EVALUATE_EVAL_SCORING_H
#define ALIGHT_EVALUATE_EVAL_SCORING_H

#include "evaluate/eval/assessment.h"
#include "evaluate/eval/partition.h"

/* Fills the sections that both the truth and the answers have. False if there is none. */
bool scoring_fill(assessment *result, const GPtrArray *partitions, int threads);

#endif
