/* Liu and others, "SSD: Single Shot MultiBox Detector", 2016. */
#include "infer/ssd.h"

#include "base/simd.h"

#include <math.h>

/* An offset of 1 moves a box by this share of its size, or changes its log size by this much. */
static const float shift_unit = 0.1F, growth_unit = 0.2F;

default_box ssd_default_box(const ssd_head *head, int box, int cell)
{
    /* Of the input's short side. A cell's boxes are tall, square, a larger square, and wide. */
    static const float scales[SSD_LEVELS + 1] = {0.08F, 0.16F, 0.32F, 0.64F, 0.96F};
    static const float stretches[SSD_BOXES_PER_CELL] = {(float)M_SQRT1_2, 1, 1, (float)M_SQRT2};
    const float *scale = &scales[head->level];
    const float width_px = (float)head->input_width_px, height_px = (float)head->input_height_px;
    const float side_px =
        min_float(width_px, height_px) * (box == 2 ? sqrtf(scale[0] * scale[1]) : scale[0]);
    const int column = cell % head->columns, row = cell / head->columns;
    return (default_box){((float)column + 0.5F) * width_px / (float)head->columns,
                         ((float)row + 0.5F) * height_px / (float)head->rows,
                         side_px * stretches[box], side_px / stretches[box]};
}

void ssd_encode(default_box from, const scored_box *wanted, float offsets[4])
{
    offsets[0] = ((wanted->x1_px + wanted->x2_px) / 2 - from.x_px) / from.width_px / shift_unit;
    offsets[1] = ((wanted->y1_px + wanted->y2_px) / 2 - from.y_px) / from.height_px / shift_unit;
    offsets[2] = logf((wanted->x2_px - wanted->x1_px) / from.width_px) / growth_unit;
    offsets[3] = logf((wanted->y2_px - wanted->y1_px) / from.height_px) / growth_unit;
}

static layout_fit fit(const network_result *result, int *class_count)
{
    if (result->output_count != SSD_LEVELS)
        return FITS_NOT;
    const int64_t channels = result->outputs[0].dims[1];
    for (int level = 0; level < SSD_LEVELS; level++) {
        const tensor *head = &result->outputs[level];
        if (head->rank != 4 || head->dims[1] != channels ||
            (level > 0 && head->dims[3] > head[-1].dims[3]))
            return FITS_NOT;
    }
    if (channels % SSD_BOXES_PER_CELL || channels / SSD_BOXES_PER_CELL <= SSD_FIRST_CLASS_FIELD)
        return FITS_NOT;
    *class_count = (int)(channels / SSD_BOXES_PER_CELL) - SSD_FIRST_CLASS_FIELD;
    return FITS;
}

/* fields is one default box's first; the next is `step` further. */
static void decode_box(default_box from, const float *fields, ptrdiff_t step, int field_count,
                       float min_score, box_list *boxes)
{
    float top = -INFINITY, sum = 0;
    for (int i = SSD_BACKGROUND_FIELD; i < field_count; i++)
        top = max_float(fields[i * step], top);
    for (int i = SSD_BACKGROUND_FIELD; i < field_count; i++)
        sum += expf(fields[i * step] - top);
    const float x_px = from.x_px + fields[0] * shift_unit * from.width_px;
    const float y_px = from.y_px + fields[step] * shift_unit * from.height_px;
    const float width_px = from.width_px * expf(fields[2 * step] * growth_unit);
    const float height_px = from.height_px * expf(fields[3 * step] * growth_unit);
    if (!isfinite(x_px + y_px + width_px + height_px))
        return;
    for (int i = SSD_FIRST_CLASS_FIELD; i < field_count; i++) {
        const float score = expf(fields[i * step] - top) / sum;
        if (score >= min_score)
            box_list_add(boxes, box_around(x_px, y_px, width_px, height_px, score,
                                           i - SSD_FIRST_CLASS_FIELD));
    }
}

static bool decode(const network_result *result, float min_score, box_list *boxes)
{
    /* A class scores no more than it would against the background alone. */
    const float min_lead = logf(min_score / (1 - min_score)) - 1e-3F;
    for (int level = 0; level < SSD_LEVELS; level++) {
        const tensor *map = &result->outputs[level];
        const ssd_head head = {level, (int)map->dims[3], (int)map->dims[2], result->input_width_px,
                               result->input_height_px};
        const int field_count = (int)map->dims[1] / SSD_BOXES_PER_CELL;
        const ptrdiff_t cells = map->dims[2] * map->dims[3];
        for (int box = 0; box < SSD_BOXES_PER_CELL; box++)
            for (int cell = 0; cell < cells; cell++) {
                const float *fields = map->values + cells * box * field_count + cell;
                float best = -INFINITY;
                for (int i = SSD_FIRST_CLASS_FIELD; i < field_count; i++)
                    best = max_float(fields[i * cells], best);
                if (best - fields[SSD_BACKGROUND_FIELD * cells] >= min_lead)
                    decode_box(ssd_default_box(&head, box, cell), fields, cells, field_count,
                               min_score, boxes);
            }
    }
    return true;
}

const detector_layout layout_ssd = {
    .names = {"ssd"},
    .steps = {.fit = FIT_STRETCH,
              .style = {.filter = RESIZE_SMOOTH, .divisor = {255, 255, 255}, .pad_level = 114}},
    .side_px = 320,
    .default_score = 0.8F,
    .nms_iou = 0.45F,
    .max_objects = 200,
    .fit = fit,
    .decode = decode};
