#include "sim/scene/mesh.h"

sim_mesh *mesh_new(void)
{
    sim_mesh *mesh = g_new(sim_mesh, 1);
    *mesh = (sim_mesh){.colour = rgb_grey(1),
                       .frame = rigid_identity(),
                       .points = g_array_new(FALSE, FALSE, sizeof(mesh_point)),
                       .faces = g_array_new(FALSE, FALSE, sizeof(mesh_face))};
    return mesh;
}

void mesh_free(sim_mesh *mesh)
{
    g_array_unref(mesh->points);
    g_array_unref(mesh->faces);
    g_free(mesh);
}

rigid frame_at(vec3 position, double turn_rad)
{
    const double c = cos(turn_rad), s = sin(turn_rad);
    return (rigid){{{{c, -s, 0}, {s, c, 0}, {0, 0, 1}}}, position};
}

static void set_normal(mesh_point *point, vec3 normal)
{
    const double length = vec3_norm(normal);
    normal = length > 0 ? vec3_scale(normal, 1 / length) : (vec3){0};
    point->normal[0] = (float)normal.x;
    point->normal[1] = (float)normal.y;
    point->normal[2] = (float)normal.z;
}

int mesh_vertex(sim_mesh *mesh, vec3 position, vec3 normal, vec2 uv)
{
    const vec3 at = rigid_apply(mesh->frame, position);
    mesh_point point = {.position = {(float)at.x, (float)at.y, (float)at.z},
                        .uv = {(float)uv.x, (float)uv.y},
                        .colour = mesh->colour};
    set_normal(&point, mat3_apply(mesh->frame.rotation, normal));
    g_array_append_val(mesh->points, point);
    return (int)mesh->points->len - 1;
}

void mesh_triangle(sim_mesh *mesh, int a, int b, int c)
{
    const mesh_face face = {{(uint32_t)a, (uint32_t)b, (uint32_t)c}, mesh->material, mesh->object};
    g_array_append_val(mesh->faces, face);
}

void mesh_smooth(sim_mesh *mesh, int first_vertex)
{
    const guint first = (guint)first_vertex;
    g_autofree vec3 *sums = g_new0(vec3, mesh->points->len - first + 1);
    for (guint i = mesh->faces->len; i-- > 0;) {
        const mesh_face *face = mesh_face_at(mesh, i);
        if (MAX(face->corners[0], MAX(face->corners[1], face->corners[2])) < first)
            break;
        const vec3 a = mesh_corner(mesh, face, 0);
        const vec3 area = vec3_cross(vec3_sub(mesh_corner(mesh, face, 1), a),
                                     vec3_sub(mesh_corner(mesh, face, 2), a));
        for (int k = 0; k < 3; k++)
            if (face->corners[k] >= first)
                sums[face->corners[k] - first] = vec3_add(sums[face->corners[k] - first], area);
    }
    for (guint i = first; i < mesh->points->len; i++)
        set_normal(mesh_point_at(mesh, i), sums[i - first]);
}

void mesh_append(sim_mesh *mesh, const sim_mesh *part, double scale)
{
    const guint first = mesh->points->len;
    for (guint i = 0; i < part->points->len; i++) {
        const mesh_point *point = mesh_point_at(part, i);
        mesh_vertex(mesh, vec3_scale(vec3_from_floats(point->position), scale),
                    vec3_from_floats(point->normal), (vec2){point->uv[0], point->uv[1]});
        mesh_point_at(mesh, first + i)->colour = rgb_mul(point->colour, mesh->colour);
    }
    for (guint i = 0; i < part->faces->len; i++) {
        mesh_face face = *mesh_face_at(part, i);
        for (int k = 0; k < 3; k++)
            face.corners[k] += first;
        face.object = face.object ? face.object : mesh->object;
        g_array_append_val(mesh->faces, face);
    }
}
