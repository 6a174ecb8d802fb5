#include "infer/layout.h"

#include "base/status.h"
#include "base/vec.h"
#include "infer/cells.h"
#include "infer/forms.h"
#include "infer/ssd.h"

#include <strings.h>

const detector_layout *const all_layouts[] = {
    &layout_yolov3,          &layout_retinanet,
    &layout_yolov5,          &layout_yolov5_raw,
    &layout_yolov7,          &layout_yolov7_raw,
    &layout_yolov7_tiny_raw, &layout_yolov7_final,
    &layout_yolov8,          &layout_yolo26,
    &layout_yolox,           &layout_ssd,
    &layout_alight,          NULL,
};

bool layout_has_name(const detector_layout *layout, const char *name)
{
    for (size_t i = 0; i < sizeof layout->names / sizeof *layout->names; i++)
        if (layout->names[i] && strcasecmp(layout->names[i], name) == 0)
            return true;
    return false;
}

static network_result with_anchors(const detector_layout *layout, network_result result)
{
    if (!result.anchor_count) {
        result.anchors = layout->anchors;
        result.anchor_count = layout->anchor_count;
    }
    return result;
}

layout_fit layout_try(const detector_layout *layout, const network_result *result, int *class_count)
{
    *class_count = 0;
    if (result->output_count < 1)
        return FITS_NOT;
    for (int i = 0; i < result->output_count; i++) /* a batch of no pictures */
        if (result->outputs[i].rank > 2 && result->outputs[i].dims[0] < 1)
            return FITS_NOT;
    const network_result whole = with_anchors(layout, *result);
    return layout->fit(&whole, class_count);
}

const detector_layout *layout_find(const char *name, const network_result *result, int *class_count)
{
    for (const detector_layout *const *form = all_layouts; *form; form++)
        if (layout_has_name(*form, name) && layout_try(*form, result, class_count) != FITS_NOT)
            return *form;
    return NULL;
}

ALIGHT_VECTORISED static bool has_nan(const tensor *numbers)
{
    const int64_t size = tensor_size(numbers);
    int found = 0;
    for (int64_t i = 0; i < size; i++)
        found |= isnan(numbers->values[i]);
    return found;
}

/* An overflow must not reach the arithmetic of overlaps. */
static void keep_real_boxes(box_list *boxes)
{
    const scored_box far = {-1e7F, -1e7F, 1e7F, 1e7F, 0, 0};
    int kept = 0;
    for (int i = 0; i < boxes->count; i++) {
        scored_box box = boxes->items[i];
        box.score = min_float(box.score, 1);
        if (box.x2_px > box.x1_px && box.y2_px > box.y1_px && box.score > 0)
            boxes->items[kept++] = scored_box_within(box, &far);
    }
    boxes->count = kept;
}

alight_status layout_boxes(const detector_layout *layout, const network_result *result,
                           box_limits limits, box_list *boxes, alight_error *error)
{
    box_list_empty(boxes);
    for (int i = 0; i < result->output_count; i++)
        if (has_nan(&result->outputs[i]))
            return alight_fail(error, ALIGHT_BAD_INPUT,
                               "the network's output holds NaN: its training diverged or its "
                               "numbers overflowed; export it again from a good checkpoint");
    const network_result whole = with_anchors(layout, *result);
    int class_count = 0;
    if (layout_try(layout, result, &class_count) == FITS_NOT ||
        !layout->decode(&whole, limits.min_score, boxes))
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "the network's output is not the boxes and scores of the %s layout; "
                           "give the --layout that it was exported with",
                           layout->names[0]);
    if (boxes->out_of_memory)
        return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory for boxes; raise the threshold");
    keep_real_boxes(boxes);
    if (layout->needs_no_nms)
        boxes_sort(boxes);
    else
        boxes_suppress(boxes, limits.nms_iou, limits.max_objects);
    boxes->count = min_int(boxes->count, limits.max_objects);
    return ALIGHT_OK;
}
