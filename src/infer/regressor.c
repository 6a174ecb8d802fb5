#include "infer/regressor.h"

#include "base/status.h"
#include "infer/confirmer.h"
#include "infer/metadata.h"
#include "infer/model.h"

#include <math.h>

/* A square, since stretching would hide the foreshortening that tells a slope. */
alight_box regressor_window(alight_box box, double padding)
{
    const double side_px = fmax(box.width_px, box.height_px) * (1 + 2 * padding);
    return (alight_box){box.x_px + (box.width_px - side_px) / 2,
                        box.y_px + (box.height_px - side_px) / 2, side_px, side_px};
}

alight_status regressor_require(const alight_model *model, const char *key, double low, double high,
                                double *value, alight_error *error)
{
    *value = NAN;
    if (metadata_number(model->session, key, low, high, value, error))
        return ALIGHT_BAD_INPUT;
    return isnan(*value) ? alight_fail(error, ALIGHT_BAD_INPUT,
                                       "has no %s in its metadata; use a file as `alight train` "
                                       "wrote it",
                                       key)
                         : ALIGHT_OK;
}

alight_status regressor_open(alight_model *model, alight_error *error)
{
    const bool is_slope = model->info.task == ALIGHT_TASK_SLOPE;
    if (session_inputs(model->session)->count > (is_slope ? 2 : 1) ||
        session_outputs(model->session)->count != 1)
        return alight_fail(
            error, ALIGHT_BAD_INPUT,
            "has more inputs or outputs than %s; use a file as `alight train` wrote it",
            model_task_nouns[model->info.task]);
    if (model->info.task == ALIGHT_TASK_CONFIRM)
        return confirmer_open(model, error);
    regressor_settings *settings = &model->regressor;
    if (regressor_require(model, KEY_SIGMA, 0, 1e6, &settings->sigma, error))
        return ALIGHT_BAD_INPUT;
    return is_slope
               ? regressor_require(model, KEY_CROP_PADDING, 0, 4, &settings->crop_padding, error)
               : regressor_require(model, KEY_VIEW, 1e-4, 100, &settings->view, error);
}

alight_status regressor_run(alight_model *model, int count, const float **values,
                            alight_error *error)
{
    const tensor *output;
    const alight_status status = session_run(model->session, &output, error);
    if (status)
        return status;
    *values = output->values;
    if (output->rank < 1 || output->dims[0] < count || tensor_size(output) != output->dims[0])
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "does not give one number for each picture; use a file as "
                           "`alight train` wrote it");
    return ALIGHT_OK;
}
