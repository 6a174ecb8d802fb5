#include "sim/worlds/roof.h"
#include "sim/worlds/props.h"

static const double footing_m = 1.5; /* walls go this far down, for sloping ground */

double roof_height_m(const roofed_block *block, double x_m, double y_m)
{
    double run_m = block->half_width_m - fabs(y_m);
    if (block->shape == ROOF_SHED)
        run_m = block->half_width_m + y_m;
    else if (block->shape == ROOF_CONE)
        run_m = block->half_width_m - hypot(x_m, y_m);
    else if (block->shape == ROOF_HIP)
        run_m = fmin(run_m, block->half_length_m - (block->is_wing ? x_m : fabs(x_m)));
    return block->eaves_m + run_m * tan(block->slope_deg * RAD_PER_DEG);
}

double roof_top_m(const roofed_block *block)
{
    return roof_height_m(block, 0,
                         block->shape == ROOF_SHED ? block->half_width_m + block->overhang_m : 0);
}

static vec3 on_roof(const roofed_block *block, double x_m, double y_m)
{
    return (vec3){x_m, y_m, roof_height_m(block, x_m, y_m)};
}

/* Moves the pattern of the points from `first` on, so that no two faces weather alike. */
static void shift_pattern(sim_mesh *mesh, guint first, double stretch_u, double u_m, double v_m)
{
    for (guint i = first; i < mesh->points->len; i++) {
        float *uv = g_array_index(mesh->points, mesh_point, i).uv;
        uv[0] = (float)(uv[0] * stretch_u + u_m);
        uv[1] += (float)v_m;
    }
}

static void pen_for_face(world_builder *builder, const roofed_block *block)
{
    static const char *const shapes[] = {"flat", "shed", "gable", "hip", "conical"};
    const object_label label = {.kind = CLASS_SURFACE,
                                .type = shapes[block->shape],
                                .material = cladding_name(block->covering)};
    builder_pen(builder, scene_object(builder->scene, label), block->roof_material,
                block->roof_tint);
}

static void add_face(world_builder *builder, const roofed_block *block, const vec3 *corners,
                     int count, random_stream *random)
{
    sim_mesh *mesh = builder->mesh;
    pen_for_face(builder, block);
    const guint first = mesh->points->len;
    mesh_polygon(mesh, corners, count);
    shift_pattern(mesh, first, 1, random_uniform(random, 0, 400), 0);
}

/* The board under a roof's edge; at the eaves, a gutter too. */
static void add_edge(world_builder *builder, const roofed_block *block, vec3 from, vec3 to)
{
    if (builder->detail == DETAIL_FAR)
        return;
    const bool is_thatch = block->covering == CLAD_STRAW;
    const vec3 drop = {0, 0, block->is_open ? 0.6 : is_thatch ? 0.25 : 0.17};
    builder_pen(builder, builder->walls, is_thatch ? block->roof_material : builder->weathered,
                is_thatch ? rgb_scale(block->roof_tint, 0.7) : block->trim);
    mesh_quad(builder->mesh, vec3_sub(from, drop), vec3_sub(to, drop), to, from);
    if (!is_thatch && fabs(from.z - to.z) < 1e-9 && from.z < block->eaves_m) {
        const vec3 below = {0, 0, 0.1};
        mesh_tube(builder->mesh, vec3_sub(from, below), vec3_sub(to, below), 0.085, 0.085, 4);
    }
}

static void add_ridge(world_builder *builder, const roofed_block *block, vec3 from, vec3 to)
{
    if (builder->detail == DETAIL_FAR || vec3_norm(vec3_sub(to, from)) < 0.1)
        return;
    const double radius_m = block->covering == CLAD_STRAW ? 0.2 : 0.11;
    const vec3 sunk = {0, 0, 0.4 * radius_m};
    builder_pen(builder, builder->walls, block->roof_material,
                rgb_scale(block->roof_tint, block->roof_material % 2 ? 1.2 : 0.8));
    mesh_tube(builder->mesh, vec3_sub(from, sunk), vec3_sub(to, sunk), radius_m, radius_m, 6);
}

static void rectangle(const roofed_block *block, double margin_m, vec3 corners[4])
{
    for (int i = 0; i < 4; i++)
        corners[i] = on_roof(block, (i == 1 || i == 2 ? 1 : -1) * (block->half_length_m + margin_m),
                             (i < 2 ? -1 : 1) * (block->half_width_m + margin_m));
}

static void add_one_face(world_builder *builder, const roofed_block *block, random_stream *random)
{
    vec3 corners[4];
    rectangle(block, block->overhang_m, corners);
    add_face(builder, block, corners, 4, random);
    const double parapet_m = random_uniform(random, 0.25, 0.8);
    for (int i = 0; i < 4; i++) {
        const vec3 from = corners[i], to = corners[(i + 1) % 4];
        if (block->overhang_m > 0) {
            add_edge(builder, block, from, to);
            continue;
        }
        const double half_m = i % 2 ? 0.14 : 0.141; /* so that no two faces coincide */
        builder_pen(builder, builder->walls, builder->weathered, block->trim);
        prop_box(builder->mesh, (vec3){(from.x + to.x) / 2, (from.y + to.y) / 2, from.z - 0.2},
                 fabs(to.x - from.x) / 2 + half_m, fabs(to.y - from.y) / 2 + half_m,
                 parapet_m + half_m);
    }
}

static void add_pitched(world_builder *builder, const roofed_block *block, random_stream *random)
{
    vec3 eaves[4];
    rectangle(block, block->overhang_m, eaves);
    const bool is_hipped[2] = {block->shape == ROOF_HIP && !block->is_wing,
                               block->shape == ROOF_HIP};
    vec3 ridge[2];
    for (int end = 0; end < 2; end++) {
        const double x_m =
            block->half_length_m + (is_hipped[end] ? -block->half_width_m : block->overhang_m);
        ridge[end] = on_roof(block, end ? x_m : -x_m, 0);
    }
    const int corners = vec3_norm(vec3_sub(ridge[0], ridge[1])) > 0 ? 4 : 3;
    add_ridge(builder, block, ridge[0], ridge[1]);
    for (int i = 0; i < 2; i++) {
        const vec3 a = eaves[2 * i], b = eaves[2 * i + 1], c = eaves[(2 * i + 2) % 4],
                   apex = ridge[!i];
        add_face(builder, block, (vec3[]){a, b, apex, ridge[i]}, corners, random);
        add_edge(builder, block, a, b);
        if (is_hipped[!i]) {
            add_face(builder, block, (vec3[]){b, c, apex}, 3, random);
            add_edge(builder, block, b, c);
            add_ridge(builder, block, b, apex);
            add_ridge(builder, block, c, apex);
        } else {
            add_edge(builder, block, b, apex);
            add_edge(builder, block, c, apex);
        }
    }
}

/* One facet of a cone, in three bands so that the pattern converges on the apex. All facets have
 * the roof's slope, and the rim is ragged within their own planes. */
static void add_facet(sim_mesh *mesh, const roofed_block *block, double from_rad, double to_rad,
                      double run_m, double start_m)
{
    static const double bands[] = {0.3, 0.6, 1};
    const double slope_rad = block->slope_deg * RAD_PER_DEG, radius_m = block->half_width_m;
    const double widening = 1 / cos((to_rad - from_rad) / 2), side_m = 1 / cos(slope_rad);
    const vec3 apex = on_roof(block, 0, 0);
    const int first =
        mesh_vertex(mesh, apex, (vec3){0, 0, 1},
                    (vec2){start_m + (from_rad + to_rad) / 2 * radius_m, radius_m * side_m});
    for (int i = 0; i < 6; i++) {
        const double bearing_rad = i % 2 ? to_rad : from_rad, out_m = bands[i / 2] * run_m;
        const vec3 out = {cos(bearing_rad), sin(bearing_rad), 0};
        const vec3 at = {out.x * out_m * widening, out.y * out_m * widening,
                         apex.z - out_m * tan(slope_rad)};
        const int added =
            mesh_vertex(mesh, at, vec3_step((vec3){0, 0, cos(slope_rad)}, out, sin(slope_rad)),
                        (vec2){start_m + bearing_rad * radius_m, (radius_m - out_m) * side_m});
        if (added - first >= 2)
            mesh_triangle(mesh, added - 2, added - 1, added);
    }
}

static void add_cone(world_builder *builder, const roofed_block *block, random_stream *random)
{
    const int facets = 40;
    sim_mesh *mesh = builder->mesh;
    const double start_m = random_uniform(random, 0, 400), radius_m = block->half_width_m;
    pen_for_face(builder, block);
    for (int i = 0; i < facets; i++)
        add_facet(mesh, block, 2 * M_PI * i / facets, 2 * M_PI * (i + 1) / facets,
                  radius_m + block->overhang_m * random_uniform(random, 0.8, 1), start_m);
    builder_pen(builder, builder->walls, block->roof_material, rgb_scale(block->roof_tint, 0.7));
    mesh_tube(mesh, (vec3){0, 0, roof_top_m(block) + 0.15},
              (vec3){0, 0, roof_height_m(block, 0.3, 0)}, 0.08, 0.34, 8);
    builder_pen(builder, builder->walls, block->wall_material, block->wall_tint);
    mesh_tube(mesh, (vec3){0, 0, -footing_m}, (vec3){0, 0, block->eaves_m - 0.05}, radius_m,
              radius_m, 16);
    builder_pen(builder, builder->walls, 0, rgb_grey(0.02));
    prop_box(mesh, (vec3){0, -radius_m, -0.3}, 0.4, 0.03, 1.9);
}

static void add_walls(world_builder *builder, const roofed_block *block, random_stream *random)
{
    sim_mesh *mesh = builder->mesh;
    vec3 tops[4];
    rectangle(block, block->is_open ? -1.5 : 0, tops);
    for (int i = 0; i < 4; i++)
        tops[i].z -= 0.02;
    for (int i = 0; i < 4; i++) {
        const vec3 a = tops[i], b = tops[(i + 1) % 4], foot = {a.x, a.y, -footing_m};
        builder_pen(builder, builder->walls, block->wall_material, block->wall_tint);
        if (block->is_open) {
            mesh_tube(mesh, foot, a, 0.2, 0.2, 6);
            continue;
        }
        /* Whole bays fit the wall, and above the eaves v is negative, where no window is. */
        const double length_m = hypot(b.x - a.x, b.y - a.y), eaves_m = block->eaves_m - 0.02;
        const double stretch = fmax(round(length_m / WALL_BAY_M), 1) * WALL_BAY_M / length_m;
        const double start_m = WALL_BAY_M * (double)random_below(random, 100);
        const vec3 low_a = {a.x, a.y, eaves_m}, low_b = {b.x, b.y, eaves_m};
        guint first = mesh->points->len;
        mesh_quad(mesh, foot, (vec3){b.x, b.y, -footing_m}, low_b, low_a);
        shift_pattern(mesh, first, stretch, start_m, -footing_m);
        first = mesh->points->len;
        const vec3 peak = on_roof(block, (a.x + b.x) / 2, (a.y + b.y) / 2);
        if (block->shape == ROOF_SHED && i == 2)
            mesh_quad(mesh, low_a, low_b, b, a);
        else if (peak.z > block->eaves_m + 0.01)
            mesh_polygon(mesh,
                         (vec3[]){low_a, low_b,
                                  block->shape != ROOF_SHED ? (vec3){peak.x, peak.y, peak.z - 0.02}
                                  : a.z > b.z               ? a
                                                            : b},
                         3);
        shift_pattern(mesh, first, stretch, start_m, -50);
    }
}

void roof_build(world_builder *builder, const roofed_block *block, random_stream *random)
{
    builder->mesh->frame = block->frame;
    if (block->shape == ROOF_CONE) {
        add_cone(builder, block, random);
        return;
    }
    add_walls(builder, block, random);
    if (!block->is_wing && !block->is_open) { /* a door, between the first two bays */
        const double bays = fmax(round(2 * block->half_length_m / WALL_BAY_M), 2);
        builder_pen(builder, builder->walls, builder->weathered, rgb_scale(block->trim, 0.3));
        prop_box(builder->mesh,
                 (vec3){block->half_length_m * (2 / bays - 1), -block->half_width_m, -0.3}, 0.45,
                 0.03, 2.3);
    }
    if (block->shape <= ROOF_SHED)
        add_one_face(builder, block, random);
    else
        add_pitched(builder, block, random);
}
