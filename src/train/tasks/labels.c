#include "train/tasks/labels.h"

#include <math.h>

/* The simulator boxes every glimpse of an object, and counts the pixels that show. Other data's
 * `area` is that of a mask, which a thin object fills as little. */
static bool is_mostly_hidden(const dataset_box *box)
{
    const double least_filled = 0.15;
    return fields_find(box->fields, "instance") &&
           fields_number(box->fields, "area") <
               least_filled * box->box.width_px * box->box.height_px;
}

target_role box_role(const dataset_box *box)
{
    if (box->crowd)
        return TARGET_CROWD;
    return box->difficult || is_mostly_hidden(box) ? TARGET_DOUBTFUL : TARGET_OBJECT;
}

vec2 box_centre_px(const dataset_box *box)
{
    const dataset_field *field = fields_find(box->fields, "centre_px");
    json_auto_t *stated =
        field && field->kind == FIELD_JSON ? json_loads(field->text, 0, NULL) : NULL;
    vec2 centre;
    if (!stated || json_unpack(stated, "[FF]", &centre.x, &centre.y))
        centre =
            (vec2){box->box.x_px + box->box.width_px / 2, box->box.y_px + box->box.height_px / 2};
    return centre;
}

alight_status box_check(const train_task *task, int image, int index, alight_error *error)
{
    const alight_box *box = &task->set->images[image].boxes[index].box;
    const labelled_frame *frame = &task->pictures[image].frame;
    if (!(box->width_px > 0 && box->height_px > 0))
        return REFUSE(error, "box %d is %g by %g pixels; give it an area, or take it out",
                      index + 1, box->width_px, box->height_px);
    if (!(box->x_px < frame->labelled_width_px && box->x_px + box->width_px > 0 &&
          box->y_px < frame->labelled_height_px && box->y_px + box->height_px > 0))
        return REFUSE(error, "box %d, at %g, %g, is outside the %dx%d picture; correct it",
                      index + 1, box->x_px, box->y_px, frame->labelled_width_px,
                      frame->labelled_height_px);
    if (box->width_px > 2.0 * frame->labelled_width_px + 2 ||
        box->height_px > 2.0 * frame->labelled_height_px + 2)
        return REFUSE(error,
                      "box %d is %g by %g pixels, far larger than the %dx%d picture; "
                      "correct it",
                      index + 1, box->width_px, box->height_px, frame->labelled_width_px,
                      frame->labelled_height_px);
    return ALIGHT_OK;
}

alight_status slope_check(double slope_deg, int index, alight_error *error)
{
    if (slope_deg < 0 || slope_deg > 90)
        return REFUSE(error, "box %d has a slope of %g; give 0 to 90 degrees", index + 1,
                      slope_deg);
    return ALIGHT_OK;
}

alight_status height_check(double height_m, alight_error *error)
{
    const double min_height_m = 0.05, max_height_m = 10000;
    if (height_m < min_height_m || height_m > max_height_m)
        return REFUSE(error, "has a height of %g m; give %g to %g m above the ground", height_m,
                      min_height_m, max_height_m);
    return ALIGHT_OK;
}

alight_box box_in_picture(const train_task *task, int image, int index)
{
    const task_picture *known = &task->pictures[image];
    return labelled_box_to_picture(&known->frame, &known->decoded,
                                   task->set->images[image].boxes[index].box);
}

double camera_angle_deg(const dataset_image *image)
{
    return fields_number(image->fields, "pitch_deg");
}
