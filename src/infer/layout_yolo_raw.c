/* The logits of YOLOv5's and YOLOv7's heads: one output for each stride, either
 * [1, 3, rows, columns, 5 + classes] or the bare convolution [1, 3 * (5 + classes), rows, columns].
 */
#include "infer/forms.h"

#include <math.h>

enum { ANCHORS_PER_CELL = 3 };

static int64_t numbers_per_anchor(const tensor *head)
{
    if (head->rank == 5)
        return head->dims[1] == ANCHORS_PER_CELL ? head->dims[4] : 0;
    return head->rank == 4 && head->dims[1] % ANCHORS_PER_CELL == 0
               ? head->dims[1] / ANCHORS_PER_CELL
               : 0;
}

static layout_fit fit_heads(const network_result *result, int *class_count)
{
    const int64_t numbers = numbers_per_anchor(result->outputs);
    if (result->anchor_count != result->output_count * ANCHORS_PER_CELL * 2 || numbers < 6 ||
        numbers > MAX_CLASSES)
        return FITS_NOT;
    for (int i = 0; i < result->output_count; i++) {
        const tensor *head = &result->outputs[i];
        if (numbers_per_anchor(head) != numbers || head->dims[3] < 1)
            return FITS_NOT;
        const int64_t stride_px = result->input_width_px / head->dims[3];
        if (stride_px * head->dims[3] != result->input_width_px ||
            stride_px * head->dims[2] != result->input_height_px)
            return FITS_NOT;
    }
    *class_count = (int)numbers - 5;
    return FITS;
}

static void decode_head(const network_result *result, const tensor *head, bool scores_class,
                        float min_score, box_list *boxes)
{
    int level = 0; /* converters reorder the outputs */
    for (int i = 0; i < result->output_count; i++)
        level += result->outputs[i].dims[3] > head->dims[3];
    const ptrdiff_t columns = head->dims[3], cells = head->dims[2] * columns;
    const ptrdiff_t numbers = numbers_per_anchor(head);
    const ptrdiff_t cell_step = head->rank == 5 ? numbers : 1, step = head->rank == 5 ? 1 : cells;
    const float stride_px = (float)result->input_width_px / (float)columns;
    const float min_logit = min_float(logf(min_score / (1 - min_score)) - 0.01F, 15);
    for (int a = 0; a < ANCHORS_PER_CELL; a++) {
        const float *anchor_px = result->anchors + (level * ANCHORS_PER_CELL + a) * 2;
        for (ptrdiff_t cell = 0; cell < cells; cell++) {
            const float *at = head->values + a * cells * numbers + cell * cell_step;
            if (at[4 * step] < min_logit)
                continue;
            const int best = best_class(at + 5 * step, (int)numbers - 5, step);
            const float score = probability_of(at[4 * step]) *
                                (scores_class ? probability_of(at[(5 + best) * step]) : 1);
            if (score < min_score)
                continue;
            const ptrdiff_t x = cell % columns, y = cell / columns;
            const float wide = 2 * probability_of(at[2 * step]),
                        tall = 2 * probability_of(at[3 * step]);
            box_list_add(boxes,
                         box_around((2 * probability_of(at[0]) - 0.5F + (float)x) * stride_px,
                                    (2 * probability_of(at[step]) - 0.5F + (float)y) * stride_px,
                                    wide * wide * anchor_px[0], tall * tall * anchor_px[1], score,
                                    best));
        }
    }
}

/* Some logit of any real head is negative. Exports that keep the sigmoid have none. */
static bool holds_logits(const tensor *head)
{
    const int64_t size = tensor_size(head);
    for (int64_t i = 0; i < size; i++)
        if (!is_probability(head->values[i]))
            return true;
    return false;
}

static bool decode_heads(const network_result *result, bool scores_class, float min_score,
                         box_list *boxes)
{
    bool logits = false;
    for (int i = 0; i < result->output_count; i++) {
        logits = logits || holds_logits(&result->outputs[i]);
        decode_head(result, &result->outputs[i], scores_class, min_score, boxes);
    }
    return logits;
}

static bool decode_yolov5(const network_result *result, float min_score, box_list *boxes)
{
    return decode_heads(result, true, min_score, boxes);
}

static bool decode_yolov7(const network_result *result, float min_score, box_list *boxes)
{
    return decode_heads(result, numbers_per_anchor(result->outputs) > 6, min_score, boxes);
}

static const float small_anchors_px[] = {10, 13, 16,  30,  33, 23,  30,  61,  62,
                                         45, 59, 119, 116, 90, 156, 198, 373, 326};
static const float yolov7_anchors_px[] = {12, 16, 19,  36,  40,  28,  36,  75,  76,
                                          55, 72, 146, 142, 110, 192, 243, 459, 401};

#define RAW_HEADS(table) ANCHORED_YOLO, .anchors = (table), .anchor_count = 18, .fit = fit_heads

const detector_layout layout_yolov5_raw = {
    .names = {"yolov5"}, RAW_HEADS(small_anchors_px), .decode = decode_yolov5};
const detector_layout layout_yolov7_raw = {
    .names = {"yolov7"}, RAW_HEADS(yolov7_anchors_px), .decode = decode_yolov7};
const detector_layout layout_yolov7_tiny_raw = {
    .names = {"yolov7-tiny"}, RAW_HEADS(small_anchors_px), .decode = decode_yolov7};
