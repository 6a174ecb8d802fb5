#ifndef ALIGHT_EVALUATE_EVAL_DECODE_H
#define ALIGHT_EVALUATE_EVAL_DECODE_H

#include "dataset/pictures.h"
#include "evaluate/eval/truth.h"

/* One of the truth's pictures, into pixels->colour at full size: upright, or else on the sensor's
 * axes. The message names the picture. */
alight_status truth_decode(const ground_truth *truth, int index, bool upright,
                           labelled_frame *frame, picture *pixels, alight_error *error);

#endif
