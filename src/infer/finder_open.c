#include "infer/finder.h"

#include "base/status.h"
#include "infer/builtin.h"
#include "infer/identify.h"
#include "infer/metadata.h"

#include <math.h>
#include <stdlib.h>

/* For a network that gives only the number of each box's class. */
enum { UNCOUNTED_CLASSES = 1000 };

static bool has_free_axis(const session_ports *ports)
{
    for (int i = 0; i < ports->count; i++) {
        for (int axis = 0; axis < ports->shapes[i].rank; axis++)
            if (ports->shapes[i].dims[axis] < 0)
                return true;
        if (ports->shapes[i].rank == 0) /* not declared at all */
            return true;
    }
    return false;
}

/* Where the file does not declare them, a run on a blank picture shows them. */
static alight_status find_shapes(alight_model *model, network_result *shapes, alight_error *error)
{
    const session_ports *outputs = session_outputs(model->session);
    /* For that task the input size is only an area, and any shape will do. */
    const bool any = model->info.task == ALIGHT_TASK_ALL && model->size_is_free;
    const int width_px = any ? 64 : model->info.input_width_px;
    const int height_px = any ? 64 : model->info.input_height_px;
    for (int i = 0; i < outputs->count; i++)
        if (outputs->types[i] == ELEMENT_UINT8 || outputs->types[i] == ELEMENT_INT8)
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "its output has 8 bits, whose scale the file does not state; "
                               "quantise it again with float outputs");
    *shapes =
        (network_result){outputs->shapes, outputs->count,         width_px,
                         height_px,       model->finder->anchors, model->finder->anchor_count};
    if (!has_free_axis(outputs))
        return ALIGHT_OK;
    const alight_status status = model_feed_sized(model, NULL, NULL, width_px, height_px, error);
    return status ? status
                  : finder_run(model, (alight_box){0, 0, width_px, height_px}, shapes, error);
}

static alight_status name_classes(alight_model *model, const alight_model_options *options,
                                  int class_count, alight_error *error)
{
    class_names *classes = &model->finder->classes;
    const char *stated = session_metadata(model->session, KEY_NAMES);
    bool filled = true;
    if (options->class_names) {
        filled = class_names_fill(classes, options->class_names, options->class_count);
    } else if (stated) {
        if (!class_names_parse(classes, stated))
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "the class names in its metadata cannot be read; give --names");
    } else {
        const bool coco = class_count == COCO_CLASS_COUNT;
        model->info.names_from = coco ? ALIGHT_NAMES_COCO : ALIGHT_NAMES_NUMBERS;
        filled = class_names_fill(classes, coco ? alight_coco_names() : NULL,
                                  class_count ? class_count : UNCOUNTED_CLASSES);
    }
    if (!filled)
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    if (class_count && classes->count != class_count)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "as %s it has %d classes, but %s %d; give --names with one name for "
                           "each class, in order",
                           model->info.layout, class_count,
                           options->class_names ? "the names given are" : "its metadata names",
                           classes->count);
    model->info.class_names = (const char *const *)classes->names;
    model->info.class_count = classes->count;
    return ALIGHT_OK;
}

static alight_status set_limits(alight_model *model, const alight_model_options *options,
                                alight_error *error)
{
    box_finder *finder = model->finder;
    const onnx_session *session = model->session;
    /* Rounded, so that 0.3 reads as 0.3. */
    double score = round(finder->layout->default_score * 1e6) / 1e6;
    double iou = finder->layout->nms_iou, count = finder->layout->max_objects;
    if (metadata_number(session, KEY_SCORE, 0, 1, &score, error) ||
        metadata_number(session, KEY_NMS_IOU, 0, 1, &iou, error) ||
        metadata_number(session, KEY_MAX_OBJECTS, 1, 1e6, &count, error) ||
        metadata_found(session, options->simulated, &model->info.people_found,
                       &model->info.water_found, error))
        return ALIGHT_BAD_INPUT;
    model->info.pads_need_letter = builtin_is_named(model->path);
    if (builtin_is_named(model->path) && !options->simulated)
        model->info.people_found = BUILTIN_REAL_PEOPLE_FOUND;
    if (options->min_score > score || options->nms_iou < iou || options->class_names)
        model->info.people_found = NAN;
    model->info.default_score = score;
    finder->limits = (box_limits){(float)(isnan(options->min_score) ? score : options->min_score),
                                  (float)(isnan(options->nms_iou) ? iou : options->nms_iou),
                                  options->max_objects ? options->max_objects : (int)count};
    /* Views at two scales agree less closely on a box than neighbouring cells do. */
    finder->merged = (box_limits){
        .nms_iou = (float)(isnan(options->nms_iou) ? fmin(iou, 0.5) : options->nms_iou),
        .max_objects = options->max_objects ? options->max_objects : FINDER_MANY_OBJECTS};
    finder->tile_px = options->tile_px;

    double stride_px = 0; /* Ultralytics states it, and pads only that far */
    if (model->size_is_free && metadata_number(session, "stride", 1, 256, &stride_px, error))
        return ALIGHT_BAD_INPUT;
    finder->stride_px = (int)stride_px;
    return ALIGHT_OK;
}

alight_status finder_open(alight_model *model, const char *layout_name,
                          const alight_model_options *options, alight_error *error)
{
    box_finder *finder = model->finder = calloc(1, sizeof *finder);
    if (!finder)
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    network_result shapes;
    alight_status status =
        metadata_numbers(model->session, KEY_ANCHORS, finder->anchors, LAYOUT_MAX_ANCHOR_NUMBERS,
                         &finder->anchor_count, error);
    if (status == ALIGHT_OK)
        status = find_shapes(model, &shapes, error);
    if (status != ALIGHT_OK)
        return status;
    int class_count = 0;
    finder->layout = identify_layout(model->session, &shapes, layout_name, &class_count, error);
    if (!finder->layout)
        return ALIGHT_BAD_INPUT;
    model->info.layout = finder->layout->names[0];
    model->steps = finder->layout->steps;
    status = name_classes(model, options, class_count, error);
    return status ? status : set_limits(model, options, error);
}

void finder_close(box_finder *finder)
{
    if (!finder)
        return;
    class_names_clear(&finder->classes);
    box_list_clear(&finder->boxes);
    tile_finds_clear(&finder->finds);
    free(finder->objects);
    free(finder);
}
