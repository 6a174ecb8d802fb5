/* What the two ways of looking for a template have in common. */
#ifndef ALIGHT_EVALUATE_BASELINES_METHOD_H
#define ALIGHT_EVALUATE_BASELINES_METHOD_H

#include "image/grey.h"
#include "infer/boxes.h"

typedef struct {
    const char *name;
    double default_score;
    const char *unfit; /* what is wrong with a template that prepare refuses */
    void *(*prepare)(const alight_image *sought);
    /* Adds every place that scores min_score or more, in the image's pixels. */
    void (*search)(void *state, const alight_image *image, float min_score, box_list *found);
    void (*release)(void *state);
} baseline_method;

extern const baseline_method correlation_method, features_method;

/* The template with its shape kept and an area of about side_px squared, inside a margin of its
 * own mean grey. The caller frees the pixels with g_free. */
grey template_resize(const alight_image *sought, double side_px, int margin_px);

#endif
