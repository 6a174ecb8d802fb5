/* A region of a picture through the `alight` network, and its objects back in the picture. */
#include "infer/look.h"

#include "base/status.h"
#include "base/vec.h"

enum {
    TINY_PX = 160,       /* a shorter region is enlarged to this */
    MAX_SIDE_PX = 4096,  /* of the input */
    SEEN_WHOLE_PX = 400, /* nothing in an input up to this long is too large */
    MAX_COARSE_SIDE_PX = 256
};

double look_usual_zoom(const alight_model *model, alight_box region)
{
    const double long_px = fmax(region.width_px, region.height_px);
    const double excess = region.width_px * region.height_px / model->info.input_width_px /
                          model->info.input_height_px;
    /* Resizing costs more than a little more network does, and loses detail. */
    if (excess <= 1.4)
        return long_px < TINY_PX ? TINY_PX / long_px : fmin(MAX_SIDE_PX / long_px, 1);
    const double cells = fmax(round(long_px / sqrt(excess) / CELLS_SCALE_STRIDE_PX), 1);
    return fmin(cells * CELLS_SCALE_STRIDE_PX, MAX_SIDE_PX) / long_px;
}

static int padded_px(int side_px)
{
    return (side_px + CELLS_SCALE_STRIDE_PX - 1) / CELLS_SCALE_STRIDE_PX * CELLS_SCALE_STRIDE_PX;
}

static placement in_corner(alight_box region, pixel_rect to)
{
    return (placement){region, to, to.width_px / region.width_px, to.height_px / region.height_px};
}

alight_status glance_take(alight_model *model, const alight_image *image, alight_box region,
                          double zoom, glance *seen, alight_error *error)
{
    const double width_px = fmax(round(region.width_px * zoom), 1);
    const double height_px = fmax(round(region.height_px * zoom), 1);
    if (fmax(width_px, height_px) > MAX_SIDE_PX)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "its input would be %.0fx%.0f, over the limit of %d a side; give a "
                           "smaller zoom or region",
                           width_px, height_px, MAX_SIDE_PX);
    const pixel_rect to = {0, 0, (int)width_px, (int)height_px};
    *seen = (glance){.place = in_corner(region, to),
                     .result = {.input_width_px = padded_px(to.width_px),
                                .input_height_px = padded_px(to.height_px)}};
    network_result *result = &seen->result;
    alight_status status = model_feed_sized(model, image, &seen->place, result->input_width_px,
                                            result->input_height_px, error);
    status = status ? status : finder_run(model, region, result, error);
    if (status != ALIGHT_OK)
        return status;
    seen->input = model_fed_picture(model, result->input_width_px, result->input_height_px);
    int class_count = 0;
    if (layout_try(&layout_alight, result, &class_count) == FITS_NOT ||
        class_count != model->info.class_count)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "its outputs do not follow the size of its input; use a file as "
                           "`alight train` wrote it");
    return ALIGHT_OK;
}

static int long_side_px(const glance *seen)
{
    return max_int(seen->place.to.width_px, seen->place.to.height_px);
}

bool glance_needs_coarser(const glance *fine)
{
    return long_side_px(fine) > SEEN_WHOLE_PX;
}

alight_status glance_take_coarser(alight_model *model, const alight_image *image,
                                  const glance *fine, glance *coarse, alight_error *error)
{
    const placement *place = &fine->place;
    const double shrink = fmin(1.0 / 3, (double)MAX_COARSE_SIDE_PX / long_side_px(fine));
    if (!fine->input.pixels)
        return glance_take(model, image, place->from, shrink * place->scale_x, coarse, error);
    /* The last input is still in the cache, and may be far smaller than the picture. */
    alight_image shown = fine->input;
    shown.width_px = place->to.width_px;
    shown.height_px = place->to.height_px;
    const alight_status status =
        glance_take(model, &shown, whole_picture(&shown), shrink, coarse, error);
    if (status == ALIGHT_OK)
        coarse->place = in_corner(place->from, coarse->place.to);
    return status;
}

alight_status glance_finds(const glance *seen, box_limits limits, find_list *finds,
                           alight_error *error)
{
    const alight_status status = cells_find(&seen->result, limits, finds, error);
    const int count = finds->count;
    finds->count = 0;
    for (int i = 0; i < count; i++) {
        cell_find find = finds->items[i];
        const alight_box centre = placement_to_picture(
            &seen->place, (alight_box){find.centre_x_px, find.centre_y_px, 0, 0});
        find.centre_x_px = (float)centre.x_px;
        find.centre_y_px = (float)centre.y_px;
        find.box = finder_box_in_picture(&seen->place, find.box);
        if (scored_box_area(&find.box) > 0)
            finds->items[finds->count++] = find;
    }
    return status;
}
