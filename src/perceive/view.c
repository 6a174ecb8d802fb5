#include "perceive/view.h"

enum { FEW_CHANGES = 24 };

static bool is_large_enough(const frame_view *view, vec3 point)
{
    const change_watch *changes = view->changes;
    const double obstacle = view->limits->max_obstacle_m / view->metres_per_unit;
    double area = 0.0;
    for (const vec3 *other = changes->points_key; other < changes->points_key + changes->count;
         other++)
        if (!(vec3_norm(vec3_sub(*other, point)) > 2.0 * obstacle))
            area += square(changes->reach * other->z);
    return !(area < square(0.4 * obstacle));
}

double view_unchanged_room(const frame_view *view, vec3 point_key, double excused)
{
    const vec3 down = alignment_down_key(view->world);
    double least = INFINITY;
    for (int i = 0; i < view->changes->count; i++) {
        const vec3 point = view->changes->points_key[i];
        const double away = level_distance(point, point_key, down);
        const double room = away - view->changes->reach * point.z;
        if (room < least && away >= excused &&
            (view->changes->count > FEW_CHANGES || is_large_enough(view, point)))
            least = room;
    }
    return least;
}
