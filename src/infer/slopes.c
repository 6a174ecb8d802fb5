#include "base/status.h"
#include "infer/look.h"

#include <math.h>

enum { MAX_BATCH = 32 };

double slope_from_output(float output)
{
    return isfinite(output) ? fmin(fmax(output, 0), 90) : NAN;
}

bool slope_box_shows(const alight_box *box, const alight_image *image)
{
    return box->width_px > 0 && box->height_px > 0 &&
           fmax(box->width_px, box->height_px) <= 2.0 * ALIGHT_MAX_SIDE_PX &&
           box->x_px < image->width_px && box->x_px + box->width_px > 0 &&
           box->y_px < image->height_px && box->y_px + box->height_px > 0;
}

/* The boxes at `places`, of which there are count, go through the network as a batch of `size`. */
static alight_status run_batch(alight_model *model, const alight_image *image,
                               const alight_box *boxes, const int *places, int count, int size,
                               double camera_angle_deg, alight_guess *slopes_deg,
                               alight_error *error)
{
    alight_status status = ALIGHT_OK;
    for (int i = 0; i < count && !status; i++) {
        const placement place = placement_fit(
            FIT_STRETCH, regressor_window(boxes[places[i]], model->regressor.crop_padding),
            model->info.input_width_px, model->info.input_height_px);
        status = model_feed(model, image, &place, i, size, error);
    }
    if (!status && session_inputs(model->session)->count == 2) {
        float angles_deg[MAX_BATCH];
        for (int i = 0; i < MAX_BATCH; i++)
            angles_deg[i] = (float)camera_angle_deg;
        status = session_set_input(model->session, 1 - model->picture_input,
                                   &(tensor){angles_deg, 2, {size, 1}}, error);
    }
    const float *outputs = NULL;
    status = status ? status : regressor_run(model, count, &outputs, error);
    for (int i = 0; i < count && !status; i++) {
        const double slope_deg = slope_from_output(outputs[i]);
        if (!isnan(slope_deg))
            slopes_deg[places[i]] = (alight_guess){slope_deg, model->regressor.sigma};
    }
    return status;
}

alight_status alight_model_slopes(alight_model *model, const alight_image *image,
                                  const alight_box *boxes, int count, double camera_angle_deg,
                                  alight_guess *slopes_deg, alight_error *error)
{
    if (count < 0 || (count > 0 && (!boxes || !slopes_deg)))
        return alight_fail(error, ALIGHT_BAD_INPUT, "give %d boxes, and room for their slopes",
                           count);
    for (int i = 0; i < count; i++)
        slopes_deg[i] = (alight_guess){NAN, NAN};
    alight_status status = model_check_call(model, ALIGHT_TASK_SLOPE, image, error);
    if (status)
        return status;
    if (model->looker)
        return model_blame(model, look_slopes(model, image, boxes, count, slopes_deg, error),
                           error);
    const session_ports *inputs = session_inputs(model->session);
    const int64_t fixed = inputs->shapes[model->picture_input].dims[0];
    if (fixed > MAX_BATCH)
        status = alight_fail(error, ALIGHT_BAD_INPUT,
                             "takes only batches of over %d; export it with a free batch size",
                             MAX_BATCH);
    if (inputs->count == 2 && !(fabs(camera_angle_deg) <= 90))
        status = alight_fail(error, ALIGHT_BAD_INPUT,
                             "needs the camera's angle below the horizon, up to 90 degrees, and "
                             "got %g; give the attitude, or use a model trained without it",
                             camera_angle_deg);
    for (int next = 0; next < count && !status;) {
        int places[MAX_BATCH], taken = 0;
        for (; next < count && taken < (fixed > 0 ? fixed : MAX_BATCH); next++)
            if (slope_box_shows(&boxes[next], image))
                places[taken++] = next;
        if (taken)
            status = run_batch(model, image, boxes, places, taken, fixed > 0 ? (int)fixed : taken,
                               camera_angle_deg, slopes_deg, error);
    }
    return model_blame(model, status, error);
}
