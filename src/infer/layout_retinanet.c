/* NVIDIA's RetinaNet, as in the ONNX Model Zoo: five class heads [1, 9 * classes, rows, columns],
 * then five box heads [1, 9 * 4, rows, columns]. */
#include "infer/forms.h"

#include <math.h>

enum { LEVELS = 5, ANCHORS_PER_CELL = 9, MAX_PER_LEVEL = 1000, BLOCK = 256 };

static layout_fit fit_heads(const network_result *result, int *class_count)
{
    if (result->output_count != 2 * LEVELS)
        return FITS_NOT;
    const int64_t channels = result->outputs[0].dims[1];
    for (int level = 0; level < LEVELS; level++) {
        const tensor *scores = &result->outputs[level], *deltas = scores + LEVELS;
        if (scores->rank != 4 || deltas->rank != 4 || scores->dims[1] != channels ||
            deltas->dims[1] != 4 * ANCHORS_PER_CELL || deltas->dims[2] != scores->dims[2] ||
            deltas->dims[3] != scores->dims[3] || scores->dims[3] < 1)
            return FITS_NOT;
    }
    if (channels < 1 || channels % ANCHORS_PER_CELL || channels / ANCHORS_PER_CELL > MAX_CLASSES)
        return FITS_NOT;
    *class_count = (int)(channels / ANCHORS_PER_CELL);
    return FITS_ALONE;
}

/* The makers count a far edge as the last pixel inside. That makes each anchor a pixel larger, and
 * their boxes end a pixel before these do. */
static scored_box decode_box(const tensor *deltas, int stride_px, int anchor, ptrdiff_t cell)
{
    static const float heights_per_width[] = {1, 2, 0.5F};
    const ptrdiff_t columns = deltas->dims[3], cells = deltas->dims[2] * columns;
    const ptrdiff_t x = cell % columns, y = cell / columns;
    const int octave_thirds = anchor / 3;
    const float *delta = deltas->values + 4 * anchor * cells + cell;
    const float ratio = heights_per_width[anchor % 3];
    const float side_px = 4 * stride_px * exp2f(octave_thirds / 3.0F) / sqrtf(ratio);
    const float width_px = side_px + 1, height_px = side_px * ratio + 1;
    const scored_box box =
        box_around(((float)x + 0.5F) * stride_px + 0.5F + delta[0] * width_px,
                   ((float)y + 0.5F) * stride_px + 0.5F + delta[cells] * height_px,
                   expf(delta[2 * cells]) * width_px, expf(delta[3 * cells]) * height_px, 0, 0);
    const float right_px = (float)(columns * stride_px);
    const float bottom_px = (float)(deltas->dims[2] * stride_px);
    return (scored_box){.x1_px = clamp_float(box.x1_px, 0, right_px - 1),
                        .y1_px = clamp_float(box.y1_px, 0, bottom_px - 1),
                        .x2_px = clamp_float(box.x2_px, 1, right_px),
                        .y2_px = clamp_float(box.y2_px, 1, bottom_px)};
}

ALIGHT_VECTORISED static bool decode_level(const tensor *scores, int stride_px, float min_score,
                                           box_list *boxes)
{
    const ptrdiff_t cells = scores->dims[2] * scores->dims[3], count = scores->dims[1] * cells;
    const int classes = (int)scores->dims[1] / ANCHORS_PER_CELL;
    for (ptrdiff_t first = 0; first < count; first += BLOCK) {
        const float *block = scores->values + first;
        const int width = count - first < BLOCK ? (int)(count - first) : BLOCK;
        int notable = 0;
        for (int i = 0; i < width; i++)
            notable += (block[i] >= min_score) | (block[i] < 0);
        for (int i = 0; notable && i < width; i++) {
            if (!is_probability(block[i]))
                return false;
            if (block[i] < min_score)
                continue;
            const int channel = (int)((first + i) / cells);
            scored_box box =
                decode_box(scores + LEVELS, stride_px, channel / classes, (first + i) % cells);
            box.score = block[i];
            box.class_index = channel % classes;
            box_list_add(boxes, box);
        }
    }
    return true;
}

static bool decode_heads(const network_result *result, float min_score, box_list *boxes)
{
    for (int level = 0; level < LEVELS; level++) {
        const tensor *scores = &result->outputs[level];
        const int before = boxes->count;
        if (!decode_level(scores, (int)(result->input_width_px / scores->dims[3]), min_score,
                          boxes))
            return false;
        if (boxes->count - before > MAX_PER_LEVEL) {
            box_list own = {boxes->items + before, boxes->count - before, boxes->capacity, false};
            boxes_sort(&own);
            boxes->count = before + MAX_PER_LEVEL;
        }
    }
    return true;
}

const detector_layout layout_retinanet = {
    .names = {"retinanet"},
    .steps = {FIT_CORNER,
              {RESIZE_SMOOTH, .mean = {0.485F * 255, 0.456F * 255, 0.406F * 255},
               .divisor = {0.229F * 255, 0.224F * 255, 0.225F * 255}, .pad_level = 114}},
    .side_px = 640,
    .default_score = 0.05F,
    .nms_iou = 0.5F,
    .max_objects = 100,
    .fit = fit_heads,
    .decode = decode_heads,
};
