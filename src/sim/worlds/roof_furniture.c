#include "sim/worlds/props.h"
#include "sim/worlds/roof.h"

static vec3 somewhere(const roofed_block *block, double inset_m, random_stream *random)
{
    const double x_m = random_uniform(random, -1, 1) * fmax(block->half_length_m - inset_m, 0);
    const double y_m = random_uniform(random, -1, 1) * fmax(block->half_width_m - inset_m, 0);
    return (vec3){x_m, y_m, roof_height_m(block, x_m, y_m)};
}

static void pipe_up(sim_mesh *mesh, vec3 foot, double radius_m, double height_m)
{
    mesh_tube(mesh, (vec3){foot.x, foot.y, foot.z - 0.3}, (vec3){foot.x, foot.y, foot.z + height_m},
              radius_m, radius_m, radius_m > 0.3 ? 12 : 6);
}

static void add_chimney(world_builder *builder, const roofed_block *block, random_stream *random)
{
    vec3 at = somewhere(block, 0.7 * block->half_width_m, random);
    const double half_m = random_uniform(random, 0.25, 0.5);
    builder_pen(builder, builder->walls, builder_finish(builder, CLAD_BRICK, false, random),
                rgb_grey(1));
    prop_box(builder->mesh, (vec3){at.x, at.y, at.z - 1}, 0.28, half_m, 2.1);
    builder_pen(builder, builder->walls, builder->weathered, rgb_grey(0.32));
    at.z += 1.1;
    prop_box(builder->mesh, at, 0.34, half_m + 0.06, 0.08);
    builder->mesh->colour = rgb_grey(0.03);
    pipe_up(builder->mesh, at, 0.12, 0.3);
}

/* A framed pane just above the roof, if one face holds all of it. */
static void add_pane(world_builder *builder, const roofed_block *block, vec2 low_m, vec2 size_m,
                     rgb glass)
{
    const double far_m = fmax(fabs(low_m.x), fabs(low_m.x + size_m.x));
    const double near_m = fmin(fabs(low_m.y), fabs(low_m.y + size_m.y));
    const double hip_m = block->shape == ROOF_HIP ? block->half_width_m - near_m : 0;
    if (far_m + hip_m > block->half_length_m - 0.2 || near_m + size_m.y > block->half_width_m ||
        low_m.y * (low_m.y + size_m.y) <= 0)
        return;
    for (int layer = 0; layer < 2; layer++) {
        const double inset_m = 0.03 * layer;
        vec3 corners[4];
        for (int i = 0; i < 4; i++) {
            const double x_m = low_m.x + (i == 1 || i == 2 ? size_m.x - inset_m : inset_m);
            const double y_m = low_m.y + (i < 2 ? inset_m : size_m.y - inset_m);
            corners[i] = (vec3){x_m, y_m, roof_height_m(block, x_m, y_m) + 0.1 + 0.02 * layer};
        }
        builder_pen(builder, builder->walls, layer ? builder->glass : 0,
                    layer ? glass : rgb_grey(0.35));
        mesh_polygon(builder->mesh, corners, 4);
    }
}

static void add_panes(world_builder *builder, const roofed_block *block, random_stream *random)
{
    const double shortened = cos(block->slope_deg * RAD_PER_DEG), side = pick_sign(random);
    const double choice = random_uniform(random, 0, 1), start_m = random_uniform(random, -3.5, -1);
    const int columns = 3 + random_below(random, 4);
    if (choice < 0.13) {
        const vec2 size_m = {1, 1.65 * shortened};
        for (int i = 0; i < 2 * columns; i++) {
            const double y_m = side * (0.5 + (i % 2 + 0.5) * (size_m.y + 0.02)) - size_m.y / 2;
            add_pane(builder, block, (vec2){start_m + 0.51 * (i - i % 2), y_m}, size_m,
                     (rgb){0.012F, 0.018F, 0.045F});
        }
    } else if (choice < 0.35) {
        for (int i = 0; i < columns / 2; i++)
            add_pane(builder, block,
                     (vec2){start_m + 2.4 * i, side * 0.45 * block->half_width_m - 0.5},
                     (vec2){0.75, 1.15 * shortened}, (rgb){0.05F, 0.07F, 0.1F});
    }
}

static void add_plant_room(world_builder *builder, const roofed_block *block, random_stream *random)
{
    sim_mesh *mesh = builder->mesh;
    if (block->half_width_m > 5) {
        builder_pen(builder, builder->walls, builder->weathered, block->trim);
        prop_box(mesh, somewhere(block, 3, random), 1.8, 1.3, 2.4);
    }
    for (int left = random_below(random, 2 + (int)(block->half_length_m / 2)); left > 0; left--) {
        const vec3 at = somewhere(block, 1.2, random);
        builder_pen(builder, builder->walls, builder->weathered,
                    pick_near(random, rgb_grey(0.45), 0.4));
        if (random_chance(random, 0.25)) {
            mesh->colour = random_chance(random, 0.5) ? rgb_grey(0.03) : mesh->colour;
            pipe_up(mesh, at, 0.6, 1.4);
            continue;
        }
        prop_box(mesh, at, random_uniform(random, 0.45, 0.9), 0.45, 0.8);
        mesh->colour = rgb_grey(0.04);
        pipe_up(mesh, at, 0.33, 0.82);
    }
}

void roof_furnish(world_builder *builder, const roofed_block *block, random_stream *random)
{
    if (block->shape == ROOF_CONE || block->covering == CLAD_STRAW || block->is_open)
        return;
    builder->mesh->frame = block->frame;
    if (block->shape == ROOF_FLAT && random_chance(random, 0.75))
        add_plant_room(builder, block, random);
    else
        add_panes(builder, block, random);
    if (block->shape != ROOF_FLAT && random_chance(random, 0.6))
        add_chimney(builder, block, random);
    for (int left = 1 + random_below(random, 4); left > 0; left--) {
        const vec3 at = somewhere(block, 1, random);
        builder_pen(builder, builder->walls, 0, rgb_grey(random_uniform(random, 0.04, 0.45)));
        if (builder->detail != DETAIL_FAR)
            pipe_up(builder->mesh, at, left % 2 ? 0.06 : 0.15, left % 2 ? 0.45 : 0.25);
    }
}
