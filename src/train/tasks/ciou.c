#include "train/tasks/ciou.h"

#include <math.h>

static const double tiny = 1e-9;

static double edge(const centred_box *box, int axis, int side)
{
    return box->centre[axis] + side * box->size[axis] / 2;
}

static double shared_length(const centred_box *a, const centred_box *b, int axis)
{
    return fmax(
        fmin(edge(a, axis, 1), edge(b, axis, 1)) - fmax(edge(a, axis, -1), edge(b, axis, -1)), 0);
}

static double both_areas(const centred_box *a, const centred_box *b)
{
    return a->size[0] * a->size[1] + b->size[0] * b->size[1] + tiny;
}

double centred_iou(const centred_box *a, const centred_box *b)
{
    const double shared = shared_length(a, b, 0) * shared_length(a, b, 1);
    return shared / (both_areas(a, b) - shared);
}

box_agreement complete_iou(const centred_box *found, const centred_box *wanted, double shape_weight)
{
    double shared[2], hull[2], apart[2];
    for (int axis = 0; axis < 2; axis++) {
        shared[axis] = shared_length(found, wanted, axis);
        hull[axis] = fmax(edge(found, axis, 1), edge(wanted, axis, 1)) -
                     fmin(edge(found, axis, -1), edge(wanted, axis, -1));
        apart[axis] = found->centre[axis] - wanted->centre[axis];
    }
    const double joint = both_areas(found, wanted) - shared[0] * shared[1];
    const double diagonal2 = hull[0] * hull[0] + hull[1] * hull[1] + tiny;
    const double distance = (apart[0] * apart[0] + apart[1] * apart[1]) / diagonal2;
    const double skew =
        (atan2(found->size[0], found->size[1]) - atan2(wanted->size[0], wanted->size[1])) / M_PI_2;
    const double size2 = found->size[0] * found->size[0] + found->size[1] * found->size[1] + tiny;

    box_agreement result = {.iou = shared[0] * shared[1] / joint, .shape_weight = shape_weight};
    if (isnan(shape_weight))
        result.shape_weight = skew * skew / (skew * skew + 1 - result.iou + tiny);
    result.complete = result.iou - distance - result.shape_weight * skew * skew;

    /* Each edge of the found box bounds either what the two share or their hull. */
    for (int axis = 0; axis < 2; axis++) {
        const double by_shared = shared[axis] > 0 ? shared[1 - axis] * (1 + result.iou) / joint : 0;
        const double by_hull = 2 * distance * hull[axis] / diagonal2;
        const double by_high = edge(found, axis, 1) < edge(wanted, axis, 1) ? by_shared : by_hull;
        const double by_low = edge(found, axis, -1) > edge(wanted, axis, -1) ? by_shared : by_hull;
        const double skew_by_size = (axis ? -1 : 1) * found->size[1 - axis] / size2 / M_PI_2;
        result.gradient.centre[axis] = by_high - by_low - 2 * apart[axis] / diagonal2;
        result.gradient.size[axis] = (by_high + by_low) / 2 -
                                     result.iou * found->size[1 - axis] / joint -
                                     2 * result.shape_weight * skew * skew_by_size;
    }
    return result;
}
