/* A layout is one form of a detector's outputs, with the preprocessing that goes with it.
 * Decoding needs no session, so training validates with the same code. */
#ifndef ALIGHT_INFER_LAYOUT_H
#define ALIGHT_INFER_LAYOUT_H

#include "infer/boxes.h"
#include "infer/preprocess.h"
#include "infer/tensor.h"

enum { LAYOUT_MAX_ANCHOR_NUMBERS = 256 };

/* What a network gave. The first axis is the batch, of which only the first picture is read. */
typedef struct {
    const tensor *outputs;
    int output_count;
    int input_width_px, input_height_px;
    const float *anchors; /* KEY_ANCHORS; if there are none, the layout's own are put here */
    int anchor_count;     /* of numbers */
} network_result;

typedef enum {
    FITS_NOT,
    FITS,      /* but so may another kind of network */
    FITS_ALONE /* no other known network has these shapes */
} layout_fit;

typedef struct {
    const char *names[4]; /* its --layout values. Several forms may share one */
    preprocessing steps;
    int side_px;       /* of the input, where the file leaves it free */
    bool takes_size;   /* a second input is the picture's height and width, the boxes' frame */
    bool needs_no_nms; /* the network has chosen its boxes */
    float default_score, nms_iou;
    int max_objects;
    const float *anchors;
    int anchor_count;
    /* From shapes alone. *class_count is left 0 if they do not tell it. */
    layout_fit (*fit)(const network_result *result, int *class_count);
    /* Adds every box that scores at least min_score, in input pixels. Called only if fit passed.
     * False if the values cannot be this layout's. */
    bool (*decode)(const network_result *result, float min_score, box_list *boxes);
} detector_layout;

/* The form of that name that fits these shapes, or NULL. */
const detector_layout *layout_find(const char *name, const network_result *result,
                                   int *class_count);

typedef struct {
    float min_score, nms_iou;
    int max_objects;
} box_limits;

/* Decodes and suppresses into boxes, which is emptied first: input pixels, best first. */
alight_status layout_boxes(const detector_layout *layout, const network_result *result,
                           box_limits limits, box_list *boxes, alight_error *error);

/* Every form, then NULL. */
extern const detector_layout *const all_layouts[];

bool layout_has_name(const detector_layout *layout, const char *name);
layout_fit layout_try(const detector_layout *layout, const network_result *result,
                      int *class_count);

#endif
