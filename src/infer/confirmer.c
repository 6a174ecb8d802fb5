#include "infer/confirmer.h"

#include "base/status.h"
#include "base/vec.h"
#include "infer/builtin.h"
#include "infer/class_names.h"
#include "infer/forms.h"
#include "infer/metadata.h"
#include "infer/model.h"

#include <string.h>
#include <strings.h>

static const double padding = 0.3, least_window_px = 24;

/* A score under the first acts on nothing, and one over the second is hardly ever a mistake. */
static const float least_checked_score = 0.15F, sure_score = 0.8F;

alight_box confirmer_window(alight_box box)
{
    const double long_px = fmax(box.width_px, box.height_px);
    return regressor_window(box, fmax(padding, (least_window_px / long_px - 1) / 2));
}

alight_status confirmer_open(alight_model *confirmer, alight_error *error)
{
    return regressor_require(confirmer, KEY_SCORE, 0, 1, &confirmer->info.default_score, error);
}

alight_status confirmer_run(alight_model *confirmer, const alight_image *image, alight_box box,
                            float *logit, alight_error *error)
{
    const placement place =
        placement_fit(FIT_STRETCH, confirmer_window(box), confirmer->info.input_width_px,
                      confirmer->info.input_height_px);
    const float *output = NULL;
    alight_status status = model_feed(confirmer, image, &place, 0, 1, error);
    status = status ? status : regressor_run(confirmer, 1, &output, error);
    *logit = status ? NAN : *output;
    return status;
}

const char *confirmer_path(const char *model_path, const alight_model_options *options)
{
    const char *path = options->confirmer;
    if (path ? strcasecmp(path, "none") == 0 : !builtin_is_named(model_path))
        return NULL;
    return !path || builtin_is_named(path) ? BUILTIN_CONFIRMER : path;
}

alight_status confirmer_attach(alight_model *model, const alight_model_options *options,
                               alight_error *error)
{
    const char *path = confirmer_path(model->path, options);
    if (!path)
        return ALIGHT_OK;
    if (!model->looker)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "only a model of the task all takes a confirmer; leave out --confirmer");
    alight_model_options own = alight_model_defaults();
    own.provider = options->provider;
    const alight_status status = alight_model_open(path, &own, &model->confirmer, error);
    if (status != ALIGHT_OK)
        return status;
    if (model->confirmer->info.task != ALIGHT_TASK_CONFIRM)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "%s is no confirmer; give one from `alight train --arch confirmer`",
                           path);
    alight_model_info *info = &model->confirmer->info;
    if (strcmp(path, BUILTIN_CONFIRMER) == 0)
        info->people_found = BUILTIN_REAL_PEOPLE_KEPT;
    if (metadata_found(model->confirmer->session, options->simulated, &info->people_found,
                       &info->water_found, error))
        return model_blame(model->confirmer, ALIGHT_BAD_INPUT, error);
    model->info.people_found *= info->people_found;
    return ALIGHT_OK;
}

alight_status confirmer_sift(alight_model *model, const alight_image *image, float min_score,
                             int max_checks, find_list *finds, alight_error *error)
{
    if (!model->confirmer)
        return ALIGHT_OK;
    const float threshold = (float)model->confirmer->info.default_score;
    int kept = 0;
    for (int i = 0; i < finds->count; i++) {
        cell_find find = finds->items[i];
        float *score = &find.box.score;
        if (*score >= least_checked_score && *score < sure_score &&
            alight_class_is_person(model->info.class_names[find.box.class_index]) &&
            max_checks-- > 0) {
            float logit;
            const alight_status status =
                confirmer_run(model->confirmer, image, box_from_corners(&find.box), &logit, error);
            if (status != ALIGHT_OK)
                return status;
            if (probability_of(logit) < threshold) /* and so not if it is no number */
                *score *= probability_of(logit);
            if (*score < min_score)
                continue;
        }
        int at = kept++;
        for (; at > 0 && finds->items[at - 1].box.score < *score; at--)
            finds->items[at] = finds->items[at - 1];
        finds->items[at] = find;
    }
    finds->count = kept;
    return ALIGHT_OK;
}
