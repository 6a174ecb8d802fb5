#include "infer/preprocess.h"

#include <math.h>

placement placement_fit(fit_rule fit, alight_box from, int input_width_px, int input_height_px)
{
    pixel_rect to = {0, 0, input_width_px, input_height_px};
    const double scale =
        fmin(input_width_px / fabs(from.width_px), input_height_px / fabs(from.height_px));
    if (fit != FIT_STRETCH) {
        double (*const whole)(double) = fit == FIT_LETTERBOX ? rint : floor;
        to.width_px = (int)fmax(whole(fabs(from.width_px) * scale), 1);
        to.height_px = (int)fmax(whole(fabs(from.height_px) * scale), 1);
    }
    /* YOLOX scales its labels by the ratio before rounding, and so must its boxes be. */
    if (fit == FIT_CORNER)
        return (placement){from, to, copysign(scale, from.width_px),
                           copysign(scale, from.height_px)};
    to.x_px = (input_width_px - to.width_px) / 2;
    to.y_px = (input_height_px - to.height_px) / 2;
    return (placement){from, to, to.width_px / from.width_px, to.height_px / from.height_px};
}

/* A mirror leaves the width or height negative. */
static alight_box upright(alight_box box)
{
    return (alight_box){box.x_px + fmin(box.width_px, 0), box.y_px + fmin(box.height_px, 0),
                        fabs(box.width_px), fabs(box.height_px)};
}

alight_box placement_to_input(const placement *place, alight_box in_picture)
{
    return upright(
        (alight_box){(in_picture.x_px - place->from.x_px) * place->scale_x + place->to.x_px,
                     (in_picture.y_px - place->from.y_px) * place->scale_y + place->to.y_px,
                     in_picture.width_px * place->scale_x, in_picture.height_px * place->scale_y});
}

alight_box placement_to_picture(const placement *place, alight_box in_input)
{
    return upright(
        (alight_box){(in_input.x_px - place->to.x_px) / place->scale_x + place->from.x_px,
                     (in_input.y_px - place->to.y_px) / place->scale_y + place->from.y_px,
                     in_input.width_px / place->scale_x, in_input.height_px / place->scale_y});
}
