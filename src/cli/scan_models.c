#include "cli/scan_models.h"

#include "base/status.h"
#include "cli/console.h"
#include "evaluate/baselines/baseline.h"
#include "perceive/lookout.h"

#include <math.h>

static bool is_none(const model_choice *choice)
{
    return g_ascii_strcasecmp(choice->path, "none") == 0;
}

bool scan_models_wanted(const model_arguments *arguments)
{
    bool wanted = false;
    for (int i = 0; i < arguments->count; i++)
        wanted = wanted || !is_none(&arguments->choices[i]);
    return wanted;
}

const char *scan_models_misuse(const model_arguments *arguments)
{
    return arguments->typed_models && g_strv_length(arguments->typed_models) >= ALIGHT_MAX_MODELS
               ? "--model is given too often; give up to 7"
               : NULL;
}

/* Motion has a thread of its own beside the models'. */
static alight_status open_model(const char *path, alight_model_options settings, bool simulated,
                                const alight_options *options, alight_model **out,
                                alight_error *error)
{
    if (baseline_is_named(path))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "scan does not run the baseline `%s`; give an ONNX file, or use "
                           "`alight detect`",
                           path);
    settings.simulated = simulated;
    settings.threads = MAX(options->threads - 1, 1);
    return alight_model_open(path, &settings, out, error);
}

/* The built-in model is opened here, and so once for all the flights. */
alight_status scan_models_open(const model_arguments *arguments, bool simulated,
                               alight_options *options, alight_error *error)
{
    bool builtin = true, people = false;
    alight_status status = ALIGHT_OK;
    options->builtin_model = false;
    for (int i = 0; i < arguments->count && status == ALIGHT_OK; i++) {
        const model_choice *choice = &arguments->choices[i];
        alight_model **model = &options->models[i];
        if (!is_none(choice))
            status =
                open_model(choice->path, choice->spec.options, simulated, options, model, error);
        builtin = builtin && *model && alight_model_describe(*model)->task != ALIGHT_TASK_ALL;
        people = people || lookout_knows(*model, THING_PERSON);
    }
    if (status == ALIGHT_OK && builtin)
        status = open_model(ALIGHT_BUILTIN_MODEL, alight_model_defaults(), simulated, options,
                            &options->models[arguments->count], error);
    if (status != ALIGHT_OK)
        return status;
    /* The scanner would refuse them too, but only once some input has been read. */
    lookout eyes;
    status = lookout_open(&eyes, options, error);
    lookout_close(&eyes);
    for (int i = 0; status == ALIGHT_OK && i < arguments->count; i++)
        if (options->models[i])
            model_remark_on_names(arguments->choices[i].path,
                                  alight_model_describe(options->models[i]));
    if (status == ALIGHT_OK && scan_models_wanted(arguments) && !builtin && !people)
        console_error("no model has a class such as `person`, so nothing looks for people");
    return status;
}

/* The one that searches for people, or NULL. */
static const alight_model *searcher(const alight_options *options)
{
    for (int i = 0; i < ALIGHT_MAX_MODELS; i++)
        if (lookout_knows(options->models[i], THING_PERSON) &&
            alight_model_describe(options->models[i])->task == ALIGHT_TASK_ALL)
            return options->models[i];
    return NULL;
}

char *scan_models_shortfall(const alight_options *options, bool simulated)
{
    const alight_model *model = searcher(options);
    const bool people = !lookout_rules_out_people(model);
    if (!model || (!people && lookout_rules_out_water(model)))
        return NULL;
    const alight_model_info *info = alight_model_describe(model);
    const double found = people ? info->people_found : info->water_found;
    g_autofree char *record =
        isnan(found) ? g_strdup("states no such figure, or an option such as --min-score voids it")
                     : g_strdup_printf("found %.0f %%", floor(100 * found + 1e-6));
    return g_strdup_printf("Clearing %s needs a model that found %.0f %% of %s in %spictures that "
                           "it was not trained on; this one %s.",
                           people ? "a site" : "bare ground",
                           100 * (people ? ALIGHT_LEAST_PEOPLE_FOUND : ALIGHT_LEAST_WATER_FOUND),
                           people ? "people" : "water", simulated ? "" : "real ", record);
}

static bool any_knows(const alight_options *options, thing_kind kind)
{
    bool known = false;
    for (int i = 0; i < ALIGHT_MAX_MODELS; i++)
        known = known || lookout_knows(options->models[i], kind);
    return known;
}

char *scan_models_cannot_land(const alight_options *options, bool simulated, alight_target target)
{
    const alight_model *model = searcher(options);
    if (!model)
        return g_strdup("Clearing a site needs a model of the task `all` that knows people.");
    if (target == ALIGHT_TARGET_SITE || !lookout_rules_out_people(model))
        return scan_models_shortfall(options, simulated);
    const bool knows_pads = any_knows(options, THING_PAD);
    if (knows_pads && (target != ALIGHT_TARGET_FLAG || any_knows(options, THING_FLAG)))
        return NULL;
    return g_strdup_printf("No model has the class `%s`; train with pictures of it too.",
                           knows_pads ? "flag" : "pad");
}

void scan_models_close(alight_options *options)
{
    for (int i = 0; i < ALIGHT_MAX_MODELS; i++)
        alight_model_close(options->models[i]);
}
