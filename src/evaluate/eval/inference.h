/* Runs a detector, a baseline, or a slope or height network over the truth's pictures. */
#ifndef ALIGHT_EVALUATE_EVAL_INFERENCE_H
#define ALIGHT_EVALUATE_EVAL_INFERENCE_H

#include "dataset/staging.h"
#include "evaluate/detector.h"
#include "evaluate/eval/answers.h"

/* pictures is of int. Each thread has a model of its own. progress may be NULL. */
alight_status inference_run(const detector_spec *spec, const ground_truth *truth,
                            const GArray *pictures, int threads, dataset_progress *progress,
                            answer_set *answers, dataset_notes *notes, alight_error *error);

#endif
