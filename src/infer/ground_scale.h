/* One figure from the cells of the `alight` network's scale output. */
#ifndef ALIGHT_INFER_GROUND_SCALE_H
#define ALIGHT_INFER_GROUND_SCALE_H

#include "infer/tensor.h"
#include <alight/alight.h>

/* For a point of the input, from its top left corner: the depth of the ground there as a multiple
 * of the depth that is wanted. NAN where no ground is expected. */
typedef double relative_depth(const void *context, double x_px, double y_px);

typedef struct {
    double log_m_per_px; /* natural log of the metres in an input pixel; NAN if no cell counts */
    double sigma;        /* of that log, by the network's own account */
    /* How fast the cells' logs still change across the input, for each pixel along the steepest
     * direction, beyond chance. Level ground at t from above gives tan(t) / focal length. */
    double trend_per_px;
} pooled_scale;

/* Pools the cells whose centres lie in `shown`, the part of the input that holds picture. With no
 * depth function, all of the ground is taken to be equally deep. */
pooled_scale ground_scale_pool(const tensor *scale, alight_box shown, relative_depth *depth,
                               const void *context);

#endif
