#include "base/status.h"
#include "geometry/camera.h"
#include "infer/model.h"

#include <math.h>

height_window height_window_for(const alight_camera *camera, int image_width_px,
                                int image_height_px, int input_width_px, int input_height_px,
                                double reference_view)
{
    const alight_camera lens = camera_resized(camera, image_width_px, image_height_px);
    /* The window's sides in pixels, for a view of 1. */
    const double stretch = sqrt((double)input_width_px / input_height_px);
    const double across_px = lens.fx_px * stretch, down_px = lens.fy_px / stretch;
    const double widest = fmin(image_width_px / across_px, image_height_px / down_px);
    const double view = fmin(fmax(reference_view, input_width_px / across_px), widest);

    alight_box box = {.width_px = view * across_px, .height_px = view * down_px};
    box.x_px = fmax(fmin(lens.cx_px + 0.5 - box.width_px / 2, image_width_px - box.width_px), 0);
    box.y_px = fmax(fmin(lens.cy_px + 0.5 - box.height_px / 2, image_height_px - box.height_px), 0);

    /* Distortion changes what those pixels span. */
    const vec2 middle = {box.x_px + box.width_px / 2 - 0.5, box.y_px + box.height_px / 2 - 0.5};
    double spans[2] = {0, 0};
    for (int side = -1; side <= 1; side += 2) {
        const vec2 beside = {middle.x + side * box.width_px / 2, middle.y};
        const vec2 below = {middle.x, middle.y + side * box.height_px / 2};
        spans[0] += side * camera_ideal_from_pixel(&lens, beside).x;
        spans[1] += side * camera_ideal_from_pixel(&lens, below).y;
    }
    return (height_window){box, sqrt(spans[0] * spans[1])};
}

double height_from_output(float output, double reference_view, double window_view)
{
    return output > 0 && isfinite(output) ? output * reference_view / window_view : NAN;
}

alight_status alight_model_height(alight_model *model, const alight_image *image,
                                  const alight_camera *camera, alight_guess *height_m,
                                  alight_error *error)
{
    if (!camera || !height_m)
        return alight_fail(error, ALIGHT_BAD_INPUT, "give the camera, and room for the height");
    *height_m = (alight_guess){NAN, NAN};
    alight_status status = model_check_call(model, ALIGHT_TASK_HEIGHT, image, error);
    status = status ? status : model_check_camera(camera, image, error);
    if (status)
        return status;
    if (model->looker) {
        alight_look look = alight_look_defaults();
        look.find_large = false;
        look.camera = camera;
        alight_view view;
        status = alight_model_look(model, image, &look, &view, error);
        *height_m = view.height_m;
        return status;
    }
    const alight_model_info *info = &model->info;
    const height_window window =
        height_window_for(camera, image->width_px, image->height_px, info->input_width_px,
                          info->input_height_px, model->regressor.view);
    const placement place =
        placement_fit(FIT_STRETCH, window.box, info->input_width_px, info->input_height_px);
    const float *output = NULL;
    status = model_feed(model, image, &place, 0, 1, error);
    status = status ? status : regressor_run(model, 1, &output, error);
    if (status)
        return model_blame(model, status, error);
    const double value_m = height_from_output(*output, model->regressor.view, window.view);
    *height_m = (alight_guess){value_m, value_m * model->regressor.sigma};
    return ALIGHT_OK;
}
