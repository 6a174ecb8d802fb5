#include "evaluate/detector.h"

#include "base/status.h"
#include "evaluate/baselines/baseline.h"
#include "infer/model.h"

#include <glib.h>

struct detector {
    alight_model *model; /* or else */
    baseline *matcher;
};

static bool open_model(const detector_spec *spec, alight_model **model, alight_error *error)
{
    if (alight_model_open(spec->model, &spec->options, model, error) != ALIGHT_OK)
        return false;
    const alight_task task = alight_model_describe(*model)->task;
    const bool detects = task == ALIGHT_TASK_DETECT || task == ALIGHT_TASK_ALL;
    if (!detects)
        alight_fail(error, ALIGHT_BAD_INPUT, "%s: is %s, which finds no boxes; give a detector",
                    spec->model, model_task_nouns[task]);
    return detects;
}

detector *detector_open(const detector_spec *spec, alight_error *error)
{
    detector *finder = g_new0(detector, 1);
    if (baseline_is_named(spec->model))
        finder->matcher = baseline_open(spec->model, spec->template_path, &spec->options, error);
    if (finder->matcher ||
        (!baseline_is_named(spec->model) && open_model(spec, &finder->model, error)))
        return finder;
    detector_close(finder);
    return NULL;
}

void detector_close(detector *finder)
{
    if (!finder)
        return;
    alight_model_close(finder->model);
    baseline_close(finder->matcher);
    g_free(finder);
}

const alight_model_info *detector_describe(const detector *finder)
{
    return finder->model ? alight_model_describe(finder->model)
                         : baseline_describe(finder->matcher);
}

alight_status detector_run(detector *finder, const alight_image *image,
                           const alight_object **objects, int *count, alight_error *error)
{
    return finder->model ? alight_model_detect(finder->model, image, objects, count, error)
                         : baseline_detect(finder->matcher, image, objects, count, error);
}

const alight_detail *detector_details(const detector *finder)
{
    return finder->model ? alight_model_details(finder->model) : NULL;
}
