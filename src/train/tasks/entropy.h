/* The loss of one logit. */
#ifndef ALIGHT_TRAIN_TASKS_ENTROPY_H
#define ALIGHT_TRAIN_TASKS_ENTROPY_H

#include "base/simd.h"

#include <math.h>

/* Adds the gradient of weight times the cross-entropy, and returns that. */
static inline double cross_entropy(float logit, double wanted, double weight, float *gradient)
{
    const float unlikely = expf(-fabsf(logit));
    const double belief = (logit > 0 ? 1.0 : unlikely) / (1.0 + unlikely);
    *gradient += (float)(weight * (belief - wanted));
    return weight * (max_float(logit, 0) + (double)log1pf(unlikely) - wanted * logit);
}

#endif
