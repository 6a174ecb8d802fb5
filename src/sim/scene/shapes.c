#include "sim/scene/mesh.h"

static const vec3 flat = {0, 0, 0};

void mesh_polygon(sim_mesh *mesh, const vec3 *corners, int count)
{
    vec3 area = {0};
    for (int i = 2; i < count; i++)
        area = vec3_add(area, vec3_cross(vec3_sub(corners[i - 1], corners[0]),
                                         vec3_sub(corners[i], corners[0])));
    if (!(vec3_norm(area) > 0))
        return;
    const vec3 edge = vec3_sub(corners[1], corners[0]);
    const vec3 along_u = vec3_norm(edge) > 0 ? vec3_unit(edge) : vec3_perpendicular(area);
    const vec3 along_v = vec3_cross(vec3_unit(area), along_u);
    const int first = (int)mesh->points->len;
    for (int i = 0; i < count; i++) {
        const vec3 offset = vec3_sub(corners[i], corners[0]);
        mesh_vertex(mesh, corners[i], flat,
                    (vec2){vec3_dot(offset, along_u), vec3_dot(offset, along_v)});
        if (i >= 2)
            mesh_triangle(mesh, first, first + i - 1, first + i);
    }
}

void mesh_quad(sim_mesh *mesh, vec3 a, vec3 b, vec3 c, vec3 d)
{
    mesh_polygon(mesh, (vec3[]){a, b, c, d}, 4);
}

void mesh_box(sim_mesh *mesh, vec3 low, vec3 high)
{
    const vec2 plan[] = {{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}};
    vec3 foot[4], top[4];
    for (int i = 0; i < 4; i++) {
        foot[i] = (vec3){plan[i].x, plan[i].y, low.z};
        top[i] = (vec3){plan[i].x, plan[i].y, high.z};
    }
    for (int i = 0; i < 4; i++)
        mesh_quad(mesh, foot[i], foot[(i + 1) % 4], top[(i + 1) % 4], top[i]);
    mesh_polygon(mesh, foot, 4);
    mesh_polygon(mesh, top, 4);
}

/* Joins the last columns * rows vertices. */
static void add_grid_faces(sim_mesh *mesh, int columns, int rows)
{
    const int first = (int)mesh->points->len - columns * rows;
    for (int row = 0; row + 1 < rows; row++)
        for (int column = 0; column + 1 < columns; column++) {
            const int at = first + row * columns + column;
            mesh_triangle(mesh, at, at + 1, at + columns + 1);
            mesh_triangle(mesh, at, at + columns + 1, at + columns);
        }
}

void mesh_card(sim_mesh *mesh, vec3 corner, vec3 along_u, vec3 along_v)
{
    for (int v = 0; v < 2; v++)
        for (int u = 0; u < 2; u++)
            mesh_vertex(mesh, vec3_step(vec3_step(corner, along_u, u), along_v, v), flat,
                        (vec2){u, v});
    add_grid_faces(mesh, 2, 2);
}

void mesh_sheet(sim_mesh *mesh, const vec3 *points, int columns, int rows)
{
    const int first = (int)mesh->points->len;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++)
            mesh_vertex(mesh, points[row * columns + column], flat,
                        (vec2){column / (columns - 1.0), row / (rows - 1.0)});
    add_grid_faces(mesh, columns, rows);
    mesh_smooth(mesh, first);
}

static vec3 ring_point(const mesh_ring *ring, double cosine, double sine)
{
    return vec3_step(vec3_step(ring->centre, ring->axis_a, cosine), ring->axis_b, sine);
}

static double ring_radius(const mesh_ring *ring)
{
    return 0.5 * (vec3_norm(ring->axis_a) + vec3_norm(ring->axis_b));
}

void mesh_loft(sim_mesh *mesh, const mesh_ring *rings, int ring_count, int sides)
{
    double widest_m = 0, along_m = 0;
    for (int r = 0; r < ring_count; r++)
        widest_m = fmax(widest_m, ring_radius(&rings[r]));
    for (int r = 0; r < ring_count; r++) {
        const mesh_ring *before = &rings[max_int(r - 1, 0)];
        const mesh_ring *after = &rings[min_int(r + 1, ring_count - 1)];
        /* A ring that is a point has no tangent of its own. */
        const mesh_ring *guide = ring_radius(&rings[r]) > 0 ? &rings[r] : r > 0 ? before : after;
        along_m += vec3_norm(vec3_sub(ring_point(&rings[r], 1, 0), ring_point(before, 1, 0)));
        for (int side = 0; side <= sides; side++) {
            const double angle = 2 * M_PI * (side % sides) / sides, c = cos(angle), s = sin(angle);
            const vec3 around = vec3_sub(ring_point(guide, -s, c), guide->centre);
            const vec3 along = vec3_sub(ring_point(after, c, s), ring_point(before, c, s));
            mesh_vertex(mesh, ring_point(&rings[r], c, s), vec3_cross(around, along),
                        (vec2){2 * M_PI * widest_m * side / sides, along_m});
        }
    }
    add_grid_faces(mesh, sides + 1, ring_count);
}

static void add_disc(sim_mesh *mesh, const mesh_ring *ring, int sides)
{
    const int first = (int)mesh->points->len;
    const double radius = ring_radius(ring);
    for (int side = 0; side < sides && radius > 0; side++) {
        const double c = cos(2 * M_PI * side / sides), s = sin(2 * M_PI * side / sides);
        mesh_vertex(mesh, ring_point(ring, c, s), flat, (vec2){radius * c, radius * s});
        if (side >= 2)
            mesh_triangle(mesh, first, first + side - 1, first + side);
    }
}

void mesh_tube(sim_mesh *mesh, vec3 from, vec3 to, double from_radius, double to_radius, int sides)
{
    const vec3 axis = vec3_sub(to, from);
    if (!(vec3_norm(axis) > 0))
        return;
    const vec3 a = vec3_perpendicular(axis), b = vec3_cross(vec3_unit(axis), a);
    const mesh_ring ends[] = {{from, vec3_scale(a, from_radius), vec3_scale(b, from_radius)},
                              {to, vec3_scale(a, to_radius), vec3_scale(b, to_radius)}};
    mesh_loft(mesh, ends, 2, sides);
    add_disc(mesh, &ends[0], sides);
    add_disc(mesh, &ends[1], sides);
}

void mesh_ellipsoid(sim_mesh *mesh, vec3 centre, vec3 radii, int sides)
{
    const int count = max_int(sides / 2, 2) + 1;
    g_autofree mesh_ring *rings = g_new0(mesh_ring, count);
    for (int r = 0; r < count; r++) {
        const double angle = M_PI * r / (count - 1), girth = r < count - 1 ? sin(angle) : 0;
        rings[r] = (mesh_ring){vec3_add(centre, (vec3){0, 0, -radii.z * cos(angle)}),
                               {radii.x * girth, 0, 0},
                               {0, radii.y * girth, 0}};
    }
    mesh_loft(mesh, rings, count, sides);
}
