/* Detectors that learn nothing: they look for one picture, by correlation or by its features. */
#ifndef ALIGHT_EVALUATE_BASELINES_BASELINE_H
#define ALIGHT_EVALUATE_BASELINES_BASELINE_H

#include <alight/model.h>

typedef struct baseline baseline; /* one thread at a time */

/* True for "template" and "features". */
bool baseline_is_named(const char *model);

/* Of the options it reads the first class name (else the file's name gives it), min_score, nms_iou
 * and max_objects. NULL on failure, and if template_path is NULL. */
baseline *baseline_open(const char *model, const char *template_path,
                        const alight_model_options *options, alight_error *error);
void baseline_close(baseline *finder); /* accepts NULL */

const alight_model_info *baseline_describe(const baseline *finder);

/* As alight_model_detect. */
alight_status baseline_detect(baseline *finder, const alight_image *image,
                              const alight_object **objects, int *count, alight_error *error);

#endif
