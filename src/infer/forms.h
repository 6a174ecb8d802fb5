/* The layouts of other people's detectors, and what their decoders share. */
#ifndef ALIGHT_INFER_FORMS_H
#define ALIGHT_INFER_FORMS_H

#include "infer/layout.h"

#include <math.h>

extern const detector_layout layout_yolov3, layout_retinanet, layout_yolov5, layout_yolov5_raw,
    layout_yolov7, layout_yolov7_raw, layout_yolov7_tiny_raw, layout_yolov7_final, layout_yolov8,
    layout_yolo26, layout_yolox;

/* The makers' settings for YOLOv5 and YOLOv7, and for YOLOv8 and later. */
#define ANCHORED_YOLO                                                                              \
    .steps = PREPROCESSING_UNIT(FIT_LETTERBOX), .side_px = 640, .default_score = 0.25F,            \
    .nms_iou = 0.45F, .max_objects = 300
#define ULTRALYTICS_YOLO                                                                           \
    .steps = PREPROCESSING_UNIT(FIT_LETTERBOX), .side_px = 640, .default_score = 0.25F,            \
    .nms_iou = 0.7F, .max_objects = 300

enum { MAX_CLASSES = 1 << 16 };

/* Quantisation can leave a probability a little outside its range. */
static inline bool is_probability(float value)
{
    return value >= -0.01F && value <= 1.01F;
}

static inline float probability_of(float logit)
{
    return 1 / (1 + expf(-logit));
}

/* A whole number from 0 to below count. */
static inline bool is_index(float value, int64_t count)
{
    return value >= 0 && value < (float)count && value == (float)(int64_t)value;
}

/* The first of the likeliest, from numbers that lie step apart. */
static inline int best_class(const float *scores, int count, ptrdiff_t step)
{
    int best = 0;
    for (int i = 1; i < count; i++)
        if (scores[i * step] > scores[best * step])
            best = i;
    return best;
}

#endif
