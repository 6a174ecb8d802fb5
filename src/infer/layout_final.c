/* Networks that choose their own boxes. */
#include "infer/forms.h"

#include <stddef.h>

static bool add_corners(const float *corners_px, float score, float class_index, float min_score,
                        box_list *boxes)
{
    if (!is_probability(score) || !is_index(class_index, MAX_CLASSES))
        return false;
    if (score >= min_score && score > 0) /* unused rows are zero */
        box_list_add(boxes, (scored_box){corners_px[0], corners_px[1], corners_px[2], corners_px[3],
                                         score, (int)class_index});
    return true;
}

/* ---- [1, N, 6] of corners, score and class: YOLO26, and Ultralytics' nms=True ---- */

static layout_fit fit_yolo26(const network_result *result, int *class_count)
{
    const tensor *rows = result->outputs;
    *class_count = 0;
    return result->output_count == 1 && rows->rank == 3 && rows->dims[2] == 6 ? FITS : FITS_NOT;
}

static bool decode_yolo26(const network_result *result, float min_score, box_list *boxes)
{
    float farthest_px = 0; /* other networks give shares of the picture in this shape */
    for (int64_t i = 0; i < result->outputs[0].dims[1]; i++) {
        const float *row = result->outputs[0].values + 6 * i;
        if (!add_corners(row, row[4], row[5], min_score, boxes))
            return false;
        farthest_px = max_float(max_float(row[2], row[3]), farthest_px);
    }
    return farthest_px == 0 || farthest_px > 2;
}

const detector_layout layout_yolo26 = {.names = {"yolo26", "yolov8", "yolo11", "yolov11"},
                                       ULTRALYTICS_YOLO,
                                       .needs_no_nms = true,
                                       .fit = fit_yolo26,
                                       .decode = decode_yolo26};

/* ---- [N, 7] of picture, corners, class and score: YOLOv7 end to end ---- */

static layout_fit fit_yolov7(const network_result *result, int *class_count)
{
    const tensor *rows = result->outputs;
    *class_count = 0;
    return result->output_count == 1 && rows->rank == 2 && rows->dims[1] == 7 ? FITS_ALONE
                                                                              : FITS_NOT;
}

static bool decode_yolov7(const network_result *result, float min_score, box_list *boxes)
{
    for (int64_t i = 0; i < result->outputs[0].dims[0]; i++) {
        const float *row = result->outputs[0].values + 7 * i;
        if (!is_index(row[0], MAX_CLASSES) ||
            (row[0] == 0 && !add_corners(row + 1, row[6], row[5], min_score, boxes)))
            return false;
    }
    return true;
}

const detector_layout layout_yolov7_final = {.names = {"yolov7", "yolov7-tiny"},
                                             ANCHORED_YOLO,
                                             .needs_no_nms = true,
                                             .fit = fit_yolov7,
                                             .decode = decode_yolov7};

/* ---- Boxes [1, N, 4], scores [1, classes, N], and the (picture, class, box) of each one kept:
 * the ONNX Model Zoo's YOLOv3 and Tiny YOLOv3 ---- */

static layout_fit fit_yolov3(const network_result *result, int *class_count)
{
    if (result->output_count != 3)
        return FITS_NOT;
    const tensor *corners = result->outputs, *scores = corners + 1, *kept = corners + 2;
    if (corners->rank != 3 || corners->dims[2] != 4 || scores->rank != 3 ||
        scores->dims[2] != corners->dims[1] || scores->dims[1] < 1 ||
        scores->dims[1] > MAX_CLASSES || kept->rank < 2 || kept->dims[kept->rank - 1] != 3)
        return FITS_NOT;
    *class_count = (int)scores->dims[1];
    return FITS_ALONE;
}

static bool decode_yolov3(const network_result *result, float min_score, box_list *boxes)
{
    const tensor *corners = result->outputs, *scores = corners + 1, *kept = corners + 2;
    for (int64_t i = 0; i < tensor_size(kept); i += 3) {
        const float *index = kept->values + i;
        if (index[0] != 0)
            continue;
        if (!is_index(index[1], scores->dims[1]) || !is_index(index[2], scores->dims[2]))
            return false;
        const ptrdiff_t box = (ptrdiff_t)index[2];
        const float *y_first = corners->values + 4 * box;
        if (!add_corners((const float[]){y_first[1], y_first[0], y_first[3], y_first[2]},
                         scores->values[(ptrdiff_t)index[1] * scores->dims[2] + box], index[1],
                         min_score, boxes))
            return false;
    }
    return true;
}

const detector_layout layout_yolov3 = {
    .names = {"yolov3", "yolov3-tiny", "tiny-yolov3"},
    .steps = {FIT_LETTERBOX_DOWN, {RESIZE_BICUBIC, .divisor = {255, 255, 255}, .pad_level = 128}},
    .side_px = 416,
    .takes_size = true,
    .needs_no_nms = true,
    .default_score = 0.3F,
    .nms_iou = 0.45F,
    .max_objects = 300,
    .fit = fit_yolov3,
    .decode = decode_yolov3,
};
