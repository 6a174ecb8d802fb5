#include "sim/targets/spot.h"

#include "sim/targets/curve.h"

bounds bounds_of(const sim_mesh *mesh)
{
    bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (guint i = 0; i < mesh->points->len; i++) {
        const float *at = g_array_index(mesh->points, mesh_point, i).position;
        box.low = (vec3){fmin(box.low.x, at[0]), fmin(box.low.y, at[1]), fmin(box.low.z, at[2])};
        box.high =
            (vec3){fmax(box.high.x, at[0]), fmax(box.high.y, at[1]), fmax(box.high.z, at[2])};
    }
    return box;
}

void spot_settle(sim_scene *scene, const sim_mesh *mesh, target_spot spot, int object)
{
    g_autoptr(sim_mesh) placed = mesh_new();
    placed->frame = spot_frame(scene, spot);
    mesh_append(placed, mesh, 1);
    const double base_m = placed->frame.translation.z;
    for (guint i = 0; i < placed->points->len; i++) {
        float *at = g_array_index(placed->points, mesh_point, i).position;
        const double above_m = fmax(at[2] - base_m, 0), follows = ease(above_m, 1.0, 0.25);
        const double rise_m = follows > 0 ? scene_ground_m(scene, at[0], at[1]) - base_m : 0;
        at[2] = (float)(base_m + above_m + follows * rise_m);
    }
    scene_add(scene, placed, object);
}
