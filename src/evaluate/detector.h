/* Whatever finds boxes in a picture: an ONNX model or one of the two baselines. */
#ifndef ALIGHT_EVALUATE_DETECTOR_H
#define ALIGHT_EVALUATE_DETECTOR_H

#include <alight/model.h>

typedef struct {
    const char *model;         /* an ONNX file, or "builtin", "template" or "features" */
    const char *template_path; /* the picture that a baseline looks for */
    alight_model_options options;
} detector_spec;

typedef struct detector detector; /* one thread at a time */

/* NULL on failure, and for a model whose task is not detection. */
detector *detector_open(const detector_spec *spec, alight_error *error);
void detector_close(detector *finder); /* accepts NULL */

const alight_model_info *detector_describe(const detector *finder);

/* As alight_model_detect. */
alight_status detector_run(detector *finder, const alight_image *image,
                           const alight_object **objects, int *count, alight_error *error);
const alight_detail *detector_details(const detector *finder); /* as alight_model_details */

#endif
