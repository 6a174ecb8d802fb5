#include "cli/scan_models.h"

#include "base/status.h"
#include "cli/console.h"
#include "evaluate/baselines/baseline.h"
#include "perceive/sightings.h"

static bool finds_people(const alight_model_info *info)
{
    for (int i = 0; info->task == ALIGHT_TASK_DETECT && i < info->class_count; i++)
        if (alight_class_is_person(info->class_names[i]))
            return true;
    return false;
}

alight_status scan_models_open(const model_arguments *arguments, alight_options *options,
                               alight_error *error)
{
    bool people = false;
    for (int i = 0; i < arguments->count; i++) {
        const detector_spec *spec = &arguments->choices[i].spec;
        if (baseline_is_named(spec->model))
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "scan does not run the baseline `%s`; give an ONNX file, or use "
                               "`alight detect`",
                               spec->model);
        const alight_status status =
            alight_model_open(spec->model, &spec->options, &options->models[i], error);
        if (status != ALIGHT_OK)
            return status;
        people = people || finds_people(alight_model_describe(options->models[i]));
    }
    /* The scanner would refuse them too, but only once some input has been read. */
    const alight_status status = sightings_check_models(options, error);
    for (int i = 0; status == ALIGHT_OK && i < arguments->count; i++)
        model_remark_on_names(arguments->choices[i].spec.model,
                              alight_model_describe(options->models[i]));
    if (status == ALIGHT_OK && arguments->count > 0 && !people)
        console_error("no model has a class such as `person`, so nothing looks for people");
    return status;
}

void scan_models_close(alight_options *options)
{
    for (int i = 0; i < ALIGHT_MAX_MODELS; i++)
        alight_model_close(options->models[i]);
}
