#include "sim/targets/mat.h"

#include "sim/scene/noise.h"
#include "sim/targets/curve.h"

enum { SIDES = 64, RINGS = 12 };

/* On the outline, from -1 to 1. */
static vec2 outline(bool round, int vertex)
{
    const double x = cos(ring_angle_rad(vertex, SIDES)), y = sin(ring_angle_rad(vertex, SIDES));
    const double reach = round ? 1 : fmax(fabs(x), fabs(y));
    return (vec2){x / reach, y / reach};
}

static vec3 top_point(const mat_shape *shape, vec2 at)
{
    const double fold =
        fabsf(noise_value((float)(2.5 * at.x + at.y), (float)(4 * at.y), 0, shape->seed));
    return (vec3){at.x * shape->size_m / 2, at.y * (1 + shape->longer) * shape->size_m / 2,
                  shape->top_m + shape->wrinkle_m * fold * ease(hypot(at.x, at.y), 0, 0.5)};
}

void mat_lay(sim_scene *scene, mat_shape shape, target_spot spot, int object)
{
    g_autoptr(sim_mesh) mesh = mesh_new();
    mesh->material = shape.material;
    for (int ring = 0; ring <= RINGS; ring++)
        for (int i = 0; i < SIDES; i++) {
            const vec2 edge = outline(shape.round, i),
                       at = {edge.x * ring / RINGS, edge.y * ring / RINGS};
            /* Just short of the picture's border, where it would wrap around. */
            mesh_vertex(mesh, top_point(&shape, at), (vec3){0, 0, 0},
                        (vec2){0.5 + 0.495 * at.x, 0.5 - 0.495 * at.y});
        }
    rings_join(mesh, 0, SIDES);
    mesh->material = 0;
    mesh->colour = rgb_grey(0.08);
    for (int i = 0; i < SIDES; i++) {
        const vec3 a = top_point(&shape, outline(shape.round, i)),
                   b = top_point(&shape, outline(shape.round, i + 1));
        mesh_quad(mesh, (vec3){a.x, a.y, 0}, (vec3){b.x, b.y, 0}, b, a);
    }
    spot_settle(scene, mesh, spot, object);
}

int mat_object(sim_scene *scene, object_label label, target_spot spot, double up_m)
{
    label.has_centre = true;
    label.centre = rigid_apply(spot_frame(scene, spot), (vec3){0, 0, up_m});
    return scene_object(scene, label);
}
