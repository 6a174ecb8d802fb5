/* What networks that give one number are shown. Training cuts its samples with the same functions.
 */
#ifndef ALIGHT_INFER_REGRESSOR_H
#define ALIGHT_INFER_REGRESSOR_H

#include "infer/preprocess.h"
#include <alight/model.h>

/* The values of the regressors' keys in keys.h. */
typedef struct {
    double sigma, crop_padding, view;
} regressor_settings;

/* Reads model->regressor, and checks the file's inputs and outputs. */
alight_status regressor_open(alight_model *model, alight_error *error);

/* A number from low to high that the file's metadata must state. */
alight_status regressor_require(const alight_model *model, const char *key, double low, double high,
                                double *value, alight_error *error);

/* Runs the network on the `count` pictures that were fed. The values last until the next run. */
alight_status regressor_run(alight_model *model, int count, const float **values,
                            alight_error *error);

/* Whether the box has an area, and some of that is in the picture. */
bool slope_box_shows(const alight_box *box, const alight_image *image);

/* The part of the picture that is shown for a box. */
alight_box regressor_window(alight_box box, double padding);

/* The slope that an output stands for; NAN if it is no number. */
double slope_from_output(float output);

/* A height network learns how much ground its input spans, and states that as the height from
 * which its reference camera, of a known view, would see as much. A view is the ground that a
 * window spans for each metre of height: the root of its area, so that any shape has one. */
typedef struct {
    alight_box box; /* in the image's pixels */
    double view;
} height_window;

/* The window around the optical axis that has the input's shape on the ground, and is nearest to
 * the reference's view without leaving the picture or needing to be enlarged. The image is the
 * camera's whole picture at any scale. A view of INFINITY gives the largest window. */
height_window height_window_for(const alight_camera *camera, int image_width_px,
                                int image_height_px, int input_width_px, int input_height_px,
                                double reference_view);

/* NAN if the output is no height. */
double height_from_output(float output, double reference_view, double window_view);

#endif
