#include "sim/worlds/board.h"

#include "sim/worlds/cladding.h"

void board_add(sim_scene *scene, const sim_texture *const *photos, int photo_count, rigid frame,
               random_stream *random)
{
    const double length_m = random_uniform(random, 0.9, 2),
                 width_m = random_uniform(random, 0.7, 1.25);
    const double slope_rad =
        random_chance(random, 0.08) ? 0 : random_uniform(random, 0, 60) * RAD_PER_DEG;
    const double thickness_m = 0.018;
    surface_finish print = finish_draw(random, (cladding)random_below(random, CLADDINGS));
    print.scale *= (float)random_uniform(random, 0.35, 1);
    if (photo_count > 0)
        print.photo = photos[random_below(random, photo_count)];

    g_autoptr(sim_mesh) mesh = mesh_new();
    const vec3 foot = {0, -width_m / 2 * cos(slope_rad), thickness_m + 0.005};
    mesh->frame = rigid_mul(frame, (rigid){rotation_from_vector((vec3){slope_rad, 0, 0}), foot});
    const vec3 corners[] = {{-length_m / 2, 0, 0},
                            {length_m / 2, 0, 0},
                            {length_m / 2, width_m, 0},
                            {-length_m / 2, width_m, 0}};
    mesh->colour = (rgb){0.42F, 0.32F, 0.2F};
    mesh_box(mesh, (vec3){-length_m / 2, 0, -thickness_m}, (vec3){length_m / 2, width_m, -0.002});
    for (int side = -1; side <= 1; side += 2) {
        const vec3 top = {side * 0.4 * length_m, 0.9 * width_m, -0.02};
        const double stick_m = 0.9 * width_m * sin(slope_rad / 2) * 2;
        const vec3 down = {0, -sin(slope_rad / 2), -cos(slope_rad / 2)};
        mesh_tube(mesh, top, vec3_step(top, down, stick_m + 0.05), 0.016, 0.016, 4);
    }
    mesh->colour = rgb_grey(1);
    mesh->material = finish_material(scene, print);
    mesh->object = scene_object(
        scene, (object_label){.kind = CLASS_SURFACE,
                              .type = "board",
                              .material = print.photo ? "photo" : cladding_name(print.kind)});
    mesh_polygon(mesh, corners, 4);
    scene_add(scene, mesh, scene_object(scene, (object_label){.kind = CLASS_CLUTTER}));
}
