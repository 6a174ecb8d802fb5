/* Triangles, and shapes made of them. Lengths are metres and z is up. Winding does not matter. */
#ifndef ALIGHT_SIM_SCENE_MESH_H
#define ALIGHT_SIM_SCENE_MESH_H

#include "geometry/rigid.h"
#include "sim/scene/colour.h"

#include <glib.h>

typedef struct {
    float position[3];
    float normal[3]; /* 0 for a flat face */
    float uv[2];
    rgb colour;
} mesh_point;

typedef struct {
    uint32_t corners[3];
    int material, object;
} mesh_face;

/* The first four fields are a pen: set them at any time, and they apply to what is added next. */
typedef struct {
    int material;   /* from scene_material(); 0 is white, for the colour to tint */
    int object;     /* from scene_object(); 0 leaves it to scene_add() or scene_place() */
    rgb colour;     /* multiplies the material; white at first */
    rigid frame;    /* mesh_from_shape; the identity at first */
    GArray *points; /* of mesh_point */
    GArray *faces;  /* of mesh_face */
} sim_mesh;

static inline vec3 vec3_from_floats(const float xyz[3])
{
    return (vec3){xyz[0], xyz[1], xyz[2]};
}

static inline mesh_point *mesh_point_at(const sim_mesh *mesh, uint32_t index)
{
    return &g_array_index(mesh->points, mesh_point, index);
}

static inline mesh_face *mesh_face_at(const sim_mesh *mesh, uint32_t index)
{
    return &g_array_index(mesh->faces, mesh_face, index);
}

static inline vec3 mesh_corner(const sim_mesh *mesh, const mesh_face *face, int corner)
{
    return vec3_from_floats(mesh_point_at(mesh, face->corners[corner])->position);
}

sim_mesh *mesh_new(void);
void mesh_free(sim_mesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sim_mesh, mesh_free)

/* A frame at a position, turned anticlockwise seen from above. */
rigid frame_at(vec3 position, double turn_rad);

/* Returns the vertex's index. A normal of 0 makes its faces flat. */
int mesh_vertex(sim_mesh *mesh, vec3 position, vec3 normal, vec2 uv);
void mesh_triangle(sim_mesh *mesh, int a, int b, int c);

/* Gives vertices from first_vertex on the mean normal of their faces, which must wind alike. */
void mesh_smooth(sim_mesh *mesh, int first_vertex);

/* Adds a copy of part, scaled, in the pen's frame and times its colour. */
void mesh_append(sim_mesh *mesh, const sim_mesh *part, double scale);

/* Merges the vertices in each cube of this side. For smooth shapes, coloured at their vertices,
 * that span fewer than 1000 cubes. */
void mesh_coarsen(sim_mesh *mesh, double cell_m);

/* ---- Flat shapes. u runs from the first corner to the second and v toward the rest, in metres:
 * start a roof face with its eave, and a wall with its foot. ---- */

void mesh_polygon(sim_mesh *mesh, const vec3 *corners, int count); /* convex */
void mesh_quad(sim_mesh *mesh, vec3 a, vec3 b, vec3 c, vec3 d);
void mesh_box(sim_mesh *mesh, vec3 low, vec3 high);

/* The parallelogram at corner with these sides, over which u and v run from 0 to 1. */
void mesh_card(sim_mesh *mesh, vec3 corner, vec3 along_u, vec3 along_v);

/* ---- Smooth shapes. u runs around and v along, in metres. ---- */

/* An ellipse: centre + cos * axis_a + sin * axis_b. With axes of 0 it closes an end. */
typedef struct {
    vec3 centre, axis_a, axis_b;
} mesh_ring;

void mesh_loft(sim_mesh *mesh, const mesh_ring *rings, int ring_count, int sides);

/* Flat at both ends. A radius of 0 makes a cone. */
void mesh_tube(sim_mesh *mesh, vec3 from, vec3 to, double from_radius, double to_radius, int sides);
void mesh_ellipsoid(sim_mesh *mesh, vec3 centre, vec3 radii, int sides);

/* A sheet through rows * columns points, row by row. Here u and v run from 0 to 1. */
void mesh_sheet(sim_mesh *mesh, const vec3 *points, int columns, int rows);

#endif
