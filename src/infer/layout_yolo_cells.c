/* YOLO heads that give one row or column for each cell of their grids. */
#include "infer/forms.h"

#include "base/vec.h"

enum { FINEST_STRIDE_PX = 8, BLOCK = 256 };

static int cells_along(int side_px, int stride_px)
{
    return (side_px + stride_px - 1) / stride_px;
}

/* Whether this many are the cells of grids with strides from finest_px up to 32 or 64. */
static bool is_cell_count(const network_result *result, int64_t count, int finest_px)
{
    for (int stride = finest_px; stride <= 64; stride *= 2) {
        count -= (int64_t)cells_along(result->input_width_px, stride) *
                 cells_along(result->input_height_px, stride);
        if (count == 0 && stride >= 32)
            return true;
    }
    return false;
}

/* Boxes in pixels spread over the input. Offsets, and shares of its size, all lie in one corner. */
static bool huddles(float x_px, float y_px, float width_px)
{
    return x_px < FINEST_STRIDE_PX && y_px < FINEST_STRIDE_PX && width_px != 0;
}

/* ---- [1, N, 5 + classes] in pixels: YOLOv5, and YOLOv7 with --grid ---- */

static layout_fit fit_rows(const network_result *result, int *class_count)
{
    const tensor *rows = &result->outputs[0];
    if (rows->rank != 3 || rows->dims[2] < 6 || rows->dims[2] > MAX_CLASSES ||
        (rows->dims[1] < rows->dims[2] && is_cell_count(result, rows->dims[2], FINEST_STRIDE_PX)))
        return FITS_NOT;
    for (int i = 1; i < result->output_count; i++) /* some exports add the raw heads */
        if (result->outputs[i].rank != 5)
            return FITS_NOT;
    *class_count = (int)rows->dims[2] - 5;
    return FITS;
}

/* Three anchors a cell rule out YOLOX. With one class, YOLOv7 scores differently. */
static layout_fit fit_yolov5(const network_result *result, int *class_count)
{
    if (fit_rows(result, class_count) == FITS_NOT)
        return FITS_NOT;
    const int64_t rows = result->outputs[0].dims[1];
    return *class_count > 1 && rows % 3 == 0 && is_cell_count(result, rows / 3, FINEST_STRIDE_PX)
               ? FITS_ALONE
               : FITS;
}

static bool decode_rows(const tensor *rows, bool scores_class, float min_score, box_list *boxes)
{
    const int classes = (int)rows->dims[2] - 5;
    int64_t huddled = 0;
    for (int64_t i = 0; i < rows->dims[1]; i++) {
        const float *row = rows->values + i * rows->dims[2];
        if (!is_probability(row[4]) || !is_probability(row[5]))
            return false;
        huddled += huddles(row[0], row[1], row[2]);
        if (row[4] < min_score)
            continue;
        const int best = best_class(row + 5, classes, 1);
        const float score = scores_class ? row[4] * row[5 + best] : row[4];
        if (score >= min_score)
            box_list_add(boxes, box_around(row[0], row[1], row[2], row[3], score, best));
    }
    return huddled <= rows->dims[1] / 2;
}

static bool decode_yolov5(const network_result *result, float min_score, box_list *boxes)
{
    return decode_rows(result->outputs, true, min_score, boxes);
}

/* YOLOv7 does not train the class of a network that has only one. */
static bool decode_yolov7(const network_result *result, float min_score, box_list *boxes)
{
    return decode_rows(result->outputs, result->outputs[0].dims[2] > 6, min_score, boxes);
}

const detector_layout layout_yolov5 = {
    .names = {"yolov5"}, ANCHORED_YOLO, .fit = fit_yolov5, .decode = decode_yolov5};

const detector_layout layout_yolov7 = {
    .names = {"yolov7", "yolov7-tiny"}, ANCHORED_YOLO, .fit = fit_rows, .decode = decode_yolov7};

/* ---- [1, N, 5 + classes] as offsets from each cell: YOLOX ---- */

static layout_fit fit_yolox(const network_result *result, int *class_count)
{
    return fit_rows(result, class_count) != FITS_NOT && result->output_count == 1 &&
                   is_cell_count(result, result->outputs[0].dims[1], FINEST_STRIDE_PX)
               ? FITS
               : FITS_NOT;
}

static bool decode_yolox(const network_result *result, float min_score, box_list *boxes)
{
    const float max_offset = 32; /* in cells. A box in pixels is soon beyond it */
    const tensor *rows = result->outputs;
    const float *row = rows->values, *end = row + rows->dims[1] * rows->dims[2];
    int64_t far = 0;
    for (int stride = FINEST_STRIDE_PX; row < end; stride *= 2) {
        const int columns = cells_along(result->input_width_px, stride);
        const int cells = columns * cells_along(result->input_height_px, stride);
        for (int cell = 0; cell < cells; cell++, row += rows->dims[2]) {
            if (!is_probability(row[4]) || !is_probability(row[5]))
                return false;
            far += row[0] > max_offset || row[1] > max_offset;
            if (row[4] < min_score)
                continue;
            const int best = best_class(row + 5, (int)rows->dims[2] - 5, 1);
            const float score = row[4] * row[5 + best];
            const int x = cell % columns, y = cell / columns;
            if (score >= min_score)
                box_list_add(boxes,
                             box_around((row[0] + x) * stride, (row[1] + y) * stride,
                                        expf(row[2]) * stride, expf(row[3]) * stride, score, best));
        }
    }
    return far <= rows->dims[1] / 2;
}

const detector_layout layout_yolox = {
    .names = {"yolox"},
    .steps = {FIT_CORNER, {.bgr = true, .divisor = {1, 1, 1}, .pad_level = 114}},
    .side_px = 640,
    .default_score = 0.3F,
    .nms_iou = 0.45F,
    .max_objects = 300,
    .fit = fit_yolox,
    .decode = decode_yolox,
};

/* ---- [1, 4 + classes, N] in pixels: YOLOv8, YOLO11, and YOLO26 without its final head ---- */

static layout_fit fit_columns(const network_result *result, int *class_count)
{
    const tensor *table = result->outputs;
    if (result->output_count != 1 || table->rank != 3 || table->dims[1] < 5 ||
        table->dims[1] > MAX_CLASSES)
        return FITS_NOT;
    *class_count = (int)table->dims[1] - 4;
    if (is_cell_count(result, table->dims[2], FINEST_STRIDE_PX) ||
        is_cell_count(result, table->dims[2], FINEST_STRIDE_PX / 2))
        return FITS_ALONE;
    return table->dims[2] > table->dims[1] ? FITS : FITS_NOT;
}

ALIGHT_VECTORISED static bool decode_columns(const network_result *result, float min_score,
                                             box_list *boxes)
{
    const ptrdiff_t count = result->outputs[0].dims[2];
    const int classes = (int)result->outputs[0].dims[1] - 4;
    ptrdiff_t huddled = 0;
    for (ptrdiff_t first = 0; first < count; first += BLOCK) {
        const float *block = result->outputs[0].values + first;
        const int width = count - first < BLOCK ? (int)(count - first) : BLOCK;
        float scores[BLOCK] = {0};
        int best[BLOCK] = {0};
        for (int c = 0; c < classes; c++) {
            const float *row = block + (4 + c) * count;
            for (int i = 0; i < width; i++) {
                best[i] = row[i] > scores[i] ? c : best[i];
                scores[i] = max_float(row[i], scores[i]);
            }
        }
        for (int i = 0; i < width; i++) {
            const float *at = block + i;
            if (!is_probability(scores[i]) || !is_probability(at[4 * count]))
                return false;
            huddled += huddles(at[0], at[count], at[2 * count]);
            if (scores[i] >= min_score)
                box_list_add(boxes, box_around(at[0], at[count], at[2 * count], at[3 * count],
                                               scores[i], best[i]));
        }
    }
    return huddled <= count / 2;
}

const detector_layout layout_yolov8 = {.names = {"yolov8", "yolo11", "yolov11", "yolo26"},
                                       ULTRALYTICS_YOLO,
                                       .fit = fit_columns,
                                       .decode = decode_columns};
