#include "evaluate/sweep/panel.h"

#include "evaluate/boxes.h"
#include "infer/builtin.h"
#include "infer/confirmer.h"
#include "input/files.h"
#include "report/text.h"

#include <math.h>

static alight_status find_person_classes(model_panel *panel, int index, alight_error *error)
{
    const sweep_model *model = &panel->models[index];
    const alight_model_info *info = detector_describe(panel->detectors[index]);
    bool *is_person = panel->is_person[index] = g_new0(bool, info->class_count);
    bool any = false;
    for (int i = 0; i < info->class_count; i++) {
        const char *name = info->class_names[i];
        is_person[i] = model->person_class ? g_ascii_strcasecmp(name, model->person_class) == 0
                                           : alight_class_is_person(name);
        any |= is_person[i];
    }
    if (any)
        return ALIGHT_OK;
    REFUSE(error,
           "has no class \"%.30s\" (its first is \"%.30s\"); say which is the person with "
           "FILE,class=NAME, or name its classes with FILE,names=NAMES",
           model->person_class ? model->person_class : "person", info->class_names[0]);
    return file_blame(model->spec.model, error);
}

alight_status panel_open(model_panel *panel, const sweep_model *models, int count,
                         alight_error *error)
{
    *panel = (model_panel){.models = models, .count = count};
    for (int i = 0; i < count; i++) {
        detector_spec spec = models[i].spec;
        spec.options.threads = 1; /* frames run side by side, and sums keep their order */
        spec.options.min_score = fmin(spec.options.min_score, BOXES_LOWEST_SCORE);
        panel->detectors[i] = detector_open(&spec, error);
        if (!panel->detectors[i] || find_person_classes(panel, i, error))
            return ALIGHT_BAD_INPUT;
    }
    return ALIGHT_OK;
}

void panel_close(model_panel *panel)
{
    for (int i = 0; i < panel->count; i++) {
        detector_close(panel->detectors[i]);
        g_free(panel->is_person[i]);
    }
}

alight_status panel_find(model_panel *panel, int model, const alight_image *image, GArray *people,
                         alight_error *error)
{
    const alight_object *objects = NULL;
    int count = 0;
    const alight_status status =
        detector_run(panel->detectors[model], image, &objects, &count, error);
    g_array_set_size(people, 0);
    for (int i = 0; status == ALIGHT_OK && i < count && people->len < BOXES_MAX_FOUND; i++)
        if (panel->is_person[model][objects[i].class_index] &&
            objects[i].score >= BOXES_LOWEST_SCORE)
            g_array_append_vals(people, &objects[i], 1);
    return status;
}

double panel_threshold(const model_panel *panel, int model)
{
    const double asked = panel->models[model].spec.options.min_score;
    return fmax(isnan(asked) ? detector_describe(panel->detectors[model])->default_score : asked,
                BOXES_LOWEST_SCORE);
}

/* NULL on failure. */
static char *digest_of(const char *path, alight_error *error)
{
    enum { MAX_MEGABYTES = 2047 };
    byte_span bytes;
    const void *own = bytes.data = builtin_file(path, &bytes.size);
    g_autoptr(GMappedFile) file = own ? NULL : file_map(path, MAX_MEGABYTES, &bytes, error);
    return own || file ? g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes.data, bytes.size)
                       : NULL;
}

static json_t *describe_model(const model_panel *panel, int index, alight_error *error)
{
    const detector_spec *spec = &panel->models[index].spec;
    const alight_model_info *info = detector_describe(panel->detectors[index]);
    const char *confirmer = confirmer_path(spec->model, &spec->options);
    g_autofree char *digest =
        digest_of(spec->template_path ? spec->template_path : spec->model, error);
    g_autofree char *second = confirmer ? digest_of(confirmer, error) : NULL;
    if (!digest || (confirmer && !second))
        return NULL;
    json_t *classes = json_array();
    for (int i = 0; i < info->class_count; i++)
        if (panel->is_person[index][i])
            json_array_append_new(classes, json_integer(i));
    const alight_model_options *options = &spec->options;
    g_autofree char *provider = text_printable(options->provider ? options->provider : "cpu");
    return json_pack("{ss ss ss s[ii] so ss si si so* ss*}", "name", panel->models[index].name,
                     "sha256", digest, "layout", info->layout, "input_px", info->input_width_px,
                     info->input_height_px, "person_classes", classes, "provider", provider,
                     "tile_px", options->tile_px, "max_objects", options->max_objects, "nms_iou",
                     json_real(options->nms_iou), "confirmer_sha256", second);
}

json_t *panel_describe(const model_panel *panel, alight_error *error)
{
    json_t *list = json_array();
    for (int i = 0; i < panel->count; i++)
        if (json_array_append_new(list, describe_model(panel, i, error)) != 0) {
            json_decref(list);
            return NULL;
        }
    return list;
}
