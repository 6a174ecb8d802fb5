#include "evaluate/baselines/baseline.h"

#include "evaluate/baselines/method.h"
#include "input/still.h"

#include <math.h>

enum { MIN_TEMPLATE_SIDE_PX = 16, MAX_TEMPLATE_ASPECT = 8, DEFAULT_MAX_OBJECTS = 1 };
static const double default_nms_iou = 0.2;

struct baseline {
    const baseline_method *method;
    void *state;
    char *class_name;
    alight_model_info info;
    float min_score, nms_iou;
    int max_objects;
    box_list found;
    GArray *objects;
};

static const baseline_method *method_named(const char *model)
{
    if (g_str_equal(model, correlation_method.name))
        return &correlation_method;
    return g_str_equal(model, features_method.name) ? &features_method : NULL;
}

bool baseline_is_named(const char *model)
{
    return method_named(model) != NULL;
}

/* Upright, as a viewer shows it. Messages do not name the file. */
static alight_status read_template(const char *path, picture *pixels, alight_error *error)
{
    stored_header stored;
    if (still_read_stored(path, &stored, error))
        return ALIGHT_BAD_INPUT;
    still_header header = {.tags = stored.tags};
    still_turn_upright(&header);
    if (still_decode(path, &header, false, pixels, error))
        return ALIGHT_BAD_INPUT;
    const int width_px = pixels->grey.image.width_px, height_px = pixels->grey.image.height_px;
    if (MAX(width_px, height_px) > MAX_TEMPLATE_ASPECT * MIN(width_px, height_px))
        return REFUSE(error, "is over %d times as long as it is wide; cut out a squarer part",
                      MAX_TEMPLATE_ASPECT);
    return ALIGHT_OK;
}

static void *prepare(const baseline_method *method, const char *path, alight_error *error)
{
    picture pixels = {.min_side_px = MIN_TEMPLATE_SIDE_PX};
    void *state = NULL;
    if (read_template(path, &pixels, error) == ALIGHT_OK) {
        state = method->prepare(&pixels.grey.image);
        if (!state)
            REFUSE(error, "%s; give a picture of the target, cut close around it", method->unfit);
    }
    if (!state)
        file_blame(path, error);
    picture_clear(&pixels);
    return state;
}

static char *name_from_file(const char *path)
{
    char *name = g_filename_display_basename(path), *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return name;
}

baseline *baseline_open(const char *model, const char *template_path,
                        const alight_model_options *options, alight_error *error)
{
    const baseline_method *method = method_named(model);
    void *state = NULL;
    if (!template_path)
        REFUSE(error, "the model `%s` needs a picture to look for; give --template FILE", model);
    else if (options->class_count > 1)
        REFUSE(error, "the model `%s` finds one class, not %d; give one name", model,
               options->class_count);
    else if (options->tile_px > 0)
        REFUSE(error, "the model `%s` searches every size itself; leave out --tile", model);
    else
        state = prepare(method, template_path, error);
    if (!state)
        return NULL;
    baseline *finder = g_new(baseline, 1);
    *finder =
        (baseline){.method = method,
                   .state = state,
                   .class_name = options->class_count ? g_strdup(options->class_names[0])
                                                      : name_from_file(template_path),
                   .info = {.task = ALIGHT_TASK_DETECT,
                            .layout = method->name,
                            .class_names = (const char *const *)&finder->class_name,
                            .class_count = 1,
                            .default_score = method->default_score,
                            .people_found = NAN,
                            .water_found = NAN},
                   .min_score = (float)(isnan(options->min_score) ? method->default_score
                                                                  : options->min_score),
                   .nms_iou = (float)(isnan(options->nms_iou) ? default_nms_iou : options->nms_iou),
                   .max_objects = options->max_objects ? options->max_objects : DEFAULT_MAX_OBJECTS,
                   .objects = g_array_new(FALSE, FALSE, sizeof(alight_object))};
    return finder;
}

void baseline_close(baseline *finder)
{
    if (!finder)
        return;
    finder->method->release(finder->state);
    box_list_clear(&finder->found);
    g_array_unref(finder->objects);
    g_free(finder->class_name);
    g_free(finder);
}

const alight_model_info *baseline_describe(const baseline *finder)
{
    return &finder->info;
}

/* A part of a target often resembles the whole, and overlaps it too little to be suppressed. */
static bool is_nested(const box_list *found, int index)
{
    const scored_box *box = &found->items[index];
    for (const scored_box *better = found->items; better < box; better++)
        if (shared_area(box, better) > 0.7F * fminf(scored_box_area(box), scored_box_area(better)))
            return true;
    return false;
}

alight_status baseline_detect(baseline *finder, const alight_image *image,
                              const alight_object **objects, int *count, alight_error *error)
{
    box_list *found = &finder->found;
    *objects = NULL;
    *count = 0;
    box_list_empty(found);
    finder->method->search(finder->state, image, finder->min_score, found);
    boxes_suppress(found, finder->nms_iou, finder->max_objects);
    if (found->out_of_memory)
        return alight_fail(error, ALIGHT_NO_MEMORY,
                           "out of memory for boxes; raise the least score");

    const scored_box frame = {.x2_px = (float)image->width_px, .y2_px = (float)image->height_px};
    g_array_set_size(finder->objects, 0);
    for (int i = 0; i < found->count; i++) {
        const scored_box box = scored_box_within(found->items[i], &frame);
        const alight_object object = {box_from_corners(&box), box.score, 0, finder->class_name};
        if (!is_nested(found, i))
            g_array_append_val(finder->objects, object);
    }
    *objects = (const alight_object *)finder->objects->data;
    *count = (int)finder->objects->len;
    return ALIGHT_OK;
}
