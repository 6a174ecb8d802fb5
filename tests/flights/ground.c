#include "ground.h"
#include "support/optics.h"

static bool contains(const table_row *region, double north_m, double east_m)
{
    const double *v = region->values;
    if (region->count == 3)
        return hypot(north_m - v[0], east_m - v[1]) <= v[2];
    bool inside = false; /* flips at each edge that lies to the east */
    for (int to = 0, from = region->count - 2; to < region->count; from = to, to += 2) {
        const double share = (north_m - v[from]) / (v[to] - v[from]);
        if ((v[from] > north_m) != (v[to] > north_m) &&
            east_m < v[from + 1] + share * (v[to + 1] - v[from + 1]))
            inside = !inside;
    }
    return inside;
}

ground_spot ground_at_pixel(const GArray *regions, const table_row *pose_row,
                            const alight_camera *camera, double x_px, double y_px)
{
    const double *p = pose_row->values;
    const viewpoint view = optics_viewpoint(&(alight_pose){.north_m = p[0],
                                                           .east_m = p[1],
                                                           .down_m = p[2],
                                                           .roll_deg = p[3],
                                                           .pitch_deg = p[4],
                                                           .yaw_deg = p[5]});
    const xyz ray = optics_to_world(&view, optics_ray(camera, x_px, y_px));
    const table_row *plane = table_find(regions, "plane");
    const xyz downward = {-plane->values[1], -plane->values[2], 1};
    const double range_m =
        (plane->values[0] - xyz_dot(downward, view.centre_m)) / xyz_dot(downward, ray);
    const xyz point_m = xyz_along(view.centre_m, ray, range_m);
    ground_spot spot = {"unlabelled", point_m.x, point_m.y, range_m};
    for (guint i = 0; i < regions->len; i++) {
        const table_row *region = &g_array_index(regions, table_row, i);
        if (region != plane && contains(region, point_m.x, point_m.y))
            spot.label = region->key;
    }
    return spot;
}
