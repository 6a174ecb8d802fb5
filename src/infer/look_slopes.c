/* A model of ALIGHT_TASK_ALL as a slope network: what its cells say of the surfaces in given boxes.
 * A box is judged in the view that suits its size, or else in any that shows a surface there. */
#include "infer/look.h"

#include "base/status.h"

#include <math.h>

enum { SMALL_PX = 16, LARGE_PX = 350 }; /* long sides, in the view of the whole picture */

static void read_slope(const alight_model *model, const glance *seen, alight_box box,
                       alight_guess *slope_deg)
{
    const scored_box region = corners_from_box(seen->place.from);
    scored_box wanted = scored_box_within(corners_from_box(box), &region);
    wanted = corners_from_box(placement_to_input(&seen->place, box_from_corners(&wanted)));
    wanted.class_index = model->looker->surface_class;
    cell_find find;
    if (cells_at_box(&seen->result, wanted, &find))
        *slope_deg = (alight_guess){find.slope_deg, find.slope_sigma_deg};
}

/* At the picture's own resolution. */
static alight_status read_closely(alight_model *model, const alight_image *image, alight_box box,
                                  alight_guess *slope_deg, alight_error *error)
{
    const double width_px = fmin(LARGE_PX, image->width_px);
    const double height_px = fmin(LARGE_PX, image->height_px);
    const alight_box around = {
        fmin(fmax(round(box.x_px + (box.width_px - width_px) / 2), 0), image->width_px - width_px),
        fmin(fmax(round(box.y_px + (box.height_px - height_px) / 2), 0),
             image->height_px - height_px),
        width_px, height_px};
    glance seen;
    const alight_status status = glance_take(model, image, around, 1, &seen, error);
    if (status == ALIGHT_OK)
        read_slope(model, &seen, box, slope_deg);
    return status;
}

static double long_side_px(alight_box box)
{
    return fmax(box.width_px, box.height_px);
}

alight_status look_slopes(alight_model *model, const alight_image *image, const alight_box *boxes,
                          int count, alight_guess *slopes_deg, alight_error *error)
{
    if (model->looker->surface_class < 0)
        return alight_fail(error, ALIGHT_BAD_INPUT,
                           "has no class called surface, and so no slopes; give another model");
    if (count == 0)
        return ALIGHT_OK;
    const double zoom = look_usual_zoom(model, whole_picture(image));
    glance fine, coarse = {0};
    alight_status status = glance_take(model, image, whole_picture(image), zoom, &fine, error);
    for (int i = 0; i < count && status == ALIGHT_OK; i++) {
        if (!slope_box_shows(&boxes[i], image))
            continue;
        read_slope(model, &fine, boxes[i], &slopes_deg[i]);
        if (!glance_needs_coarser(&fine) ||
            (long_side_px(boxes[i]) * zoom < LARGE_PX && !isnan(slopes_deg[i].value)))
            continue;
        if (!coarse.result.outputs)
            status = glance_take_coarser(model, image, &fine, &coarse, error);
        if (status == ALIGHT_OK)
            read_slope(model, &coarse, boxes[i], &slopes_deg[i]);
    }
    for (int i = 0; i < count && status == ALIGHT_OK && zoom < 1; i++)
        if (slope_box_shows(&boxes[i], image) && long_side_px(boxes[i]) * zoom < SMALL_PX)
            status = read_closely(model, image, boxes[i], &slopes_deg[i], error);
    return status;
}
