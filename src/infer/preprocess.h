/* How a picture is fitted into a network's input, and boxes are taken between the two. */
#ifndef ALIGHT_INFER_PREPROCESS_H
#define ALIGHT_INFER_PREPROCESS_H

#include "image/resize.h"

typedef enum {
    FIT_STRETCH,
    FIT_LETTERBOX,      /* centred, the size rounded */
    FIT_LETTERBOX_DOWN, /* centred, the size rounded down */
    FIT_CORNER          /* at the top left, the size rounded down */
} fit_rule;

typedef struct {
    fit_rule fit;
    resize_style style;
} preprocessing;

/* RGB in 0 to 1, bilinear, padded with 114. */
#define PREPROCESSING_UNIT(rule)                                                                   \
    {.fit = (rule), .style = {.divisor = {255, 255, 255}, .pad_level = 114}}

/* Give `from` and `to` to resize_into. */
typedef struct {
    alight_box from; /* in the picture */
    pixel_rect to;   /* in the input */
    double scale_x, scale_y;
} placement;

placement placement_fit(fit_rule fit, alight_box from, int input_width_px, int input_height_px);

/* Neither clips. */
alight_box placement_to_input(const placement *place, alight_box in_picture);
alight_box placement_to_picture(const placement *place, alight_box in_input);

static inline alight_box whole_picture(const alight_image *image)
{
    return (alight_box){0, 0, image->width_px, image->height_px};
}

#endif
