#include "sim/worlds/props.h"
#include "sim/scene/noise.h"

void prop_box(sim_mesh *mesh, vec3 foot, double half_x_m, double half_y_m, double height_m)
{
    mesh_box(mesh, (vec3){foot.x - half_x_m, foot.y - half_y_m, foot.z},
             (vec3){foot.x + half_x_m, foot.y + half_y_m, foot.z + height_m});
}

/* Puts the pen down for a thing of this size, unless it may not stand there. */
static bool begin(world_builder *builder, rigid frame, double half_x_m, double half_y_m,
                  double height_m, rgb colour)
{
    if (!builder_may_use(builder, frame_point(frame, 0, 0), hypot(half_x_m, half_y_m)))
        return false;
    builder->mesh->frame = frame;
    builder_pen(builder, builder->clutter, builder->weathered, colour);
    builder_occupy(builder, plot_rectangle(frame, half_x_m, half_y_m),
                   frame.translation.z + height_m);
    return true;
}

static void upright(sim_mesh *mesh, double from_m, double to_m, double foot_radius_m,
                    double top_radius_m)
{
    mesh_tube(mesh, (vec3){0, 0, from_m}, (vec3){0, 0, to_m}, foot_radius_m, top_radius_m,
              foot_radius_m > 0.2 ? 12 : 4);
}

void prop_fence(world_builder *builder, vec2 from_m, vec2 to_m, double height_m, rgb colour)
{
    const double length_m = vec2_distance(from_m, to_m),
                 turn_rad = atan2(to_m.y - from_m.y, to_m.x - from_m.x);
    const int panels = (int)ceil(length_m / (builder->detail == DETAIL_FAR ? 12 : 2.5));
    const double half_m = length_m / panels / 2;
    const rigid start = frame_at((vec3){from_m.x, from_m.y, 0}, turn_rad);
    for (int i = 0; i < panels; i++) {
        const rigid frame =
            builder_stand(builder, frame_point(start, (2 * i + 1) * half_m, 0), turn_rad);
        if (!begin(builder, frame, half_m + 0.06, 0.06, height_m + 0.1, colour))
            continue;
        prop_box(builder->mesh, (vec3){0, 0, -0.5}, half_m, 0.03, height_m + 0.5);
        if (builder->detail != DETAIL_FAR)
            prop_box(builder->mesh, (vec3){half_m, 0, -0.5}, 0.06, 0.06, height_m + 0.6);
    }
}

static void rock_shape(sim_mesh *mesh, uint32_t seed)
{
    mesh_ellipsoid(mesh, (vec3){0, 0, 0.1}, (vec3){1, 0.75, 0.6}, 18);
    for (guint i = 0; i < mesh->points->len; i++) {
        mesh_point *point = &g_array_index(mesh->points, mesh_point, i);
        float *at = point->position;
        const float swell =
            0.85F + 0.4F * noise_fractal(1.5F * at[0] + at[2], 1.5F * at[1] - 1.3F * at[2], 3, 0.5F,
                                         0, seed);
        for (int axis = 0; axis < 3; axis++) {
            at[axis] *= swell;
            point->normal[axis] = 0;
        }
    }
}

void prop_rock(world_builder *builder, vec2 at_m, double radius_m, random_stream *random)
{
    const int variant = random_below(random, ROCK_VARIANTS);
    const land_palette *palette = &builder->world->land.palette;
    const rgb tint = pick_near(random, rgb_mix(palette->rock, palette->sand, 0.3), 0.25);
    const rigid frame = builder_rest(builder, at_m, random_uniform(random, 0, 2 * M_PI));
    if (!builder_has_room(builder, at_m, 1.5 * radius_m))
        return;
    stock_model *stock = &builder->rocks[variant];
    if (!stock->is_made) {
        g_autoptr(sim_mesh) mesh = mesh_new();
        mesh->material = builder->weathered;
        rock_shape(mesh, builder->world->land.layout.seed + (uint32_t)variant);
        *stock = builder_stock(builder, mesh);
    }
    builder_place(builder, stock, frame, radius_m / stock->radius_m, tint, builder->clutter);
}

void prop_lamp_post(world_builder *builder, vec2 at_m, double arm_rad)
{
    const rigid frame = frame_moved(builder_stand(builder, at_m, arm_rad), 0.8, 0, 0);
    if (!begin(builder, frame, 1, 0.2, 7.2, rgb_grey(0.3)))
        return;
    mesh_tube(builder->mesh, (vec3){-0.8, 0, -0.3}, (vec3){-0.8, 0, 6.7}, 0.09, 0.05, 5);
    mesh_tube(builder->mesh, (vec3){-0.8, 0, 6.7}, (vec3){0.5, 0, 7}, 0.04, 0.04, 4);
    prop_box(builder->mesh, (vec3){0.65, 0, 6.95}, 0.33, 0.14, 0.12);
}

void prop_bale(world_builder *builder, vec2 at_m, double turn_rad)
{
    if (begin(builder, builder_stand(builder, at_m, turn_rad), 0.6, 0.75, 1.5,
              (rgb){0.4F, 0.31F, 0.15F}))
        mesh_tube(builder->mesh, (vec3){-0.6, 0, 0.7}, (vec3){0.6, 0, 0.7}, 0.75, 0.75, 12);
}

void prop_pool(world_builder *builder, rigid frame, random_stream *random)
{
    const double half_x_m = random_uniform(random, 2.5, 3.6),
                 half_y_m = random_uniform(random, 1.4, 2);
    frame = builder_rest(builder, frame_point(frame, 0, 0), frame_turn_rad(frame));
    if (!begin(builder, frame, half_x_m + 0.9, half_y_m + 0.9, 0.4, rgb_grey(1)))
        return;
    builder_paint(builder, plot_rectangle(frame, half_x_m + 0.9, half_y_m + 0.9), PLOT_POOL,
                  random);
    builder_pen(builder, builder->water, builder->pool, pick_near(random, rgb_grey(1), 0.25));
    mesh_card(builder->mesh, (vec3){-half_x_m, -half_y_m, 0.02}, (vec3){2 * half_x_m, 0, 0},
              (vec3){0, 2 * half_y_m, 0});
}

void prop_court(world_builder *builder, rigid frame, random_stream *random)
{
    if (!builder_has_room(builder, frame_point(frame, 0, 0), 20))
        return;
    builder_paint(builder, plot_rectangle(frame, 17.5, 8.5), PLOT_COURT, random);
    const rgb dark = {0.03F, 0.045F, 0.04F};
    prop_fence(builder, frame_point(frame, 0, -6.4), frame_point(frame, 0, 6.4), 0.95, dark);
    const vec2 corners[] = {{-17.5, -8.5}, {17.5, -8.5}, {17.5, 8.5}, {-17.5, 8.5}, {-17.5, -8.5}};
    for (int i = 0; i < 4; i++)
        prop_fence(builder, frame_point(frame, corners[i].x, corners[i].y),
                   frame_point(frame, corners[i + 1].x, corners[i + 1].y), 2, dark);
    builder_occupy(builder, plot_rectangle(frame, 17.5, 8.5), frame.translation.z + 2);
}

void prop_yard_thing(world_builder *builder, vec2 at_m, random_stream *random)
{
    static const uint32_t colours[] = {0xc2beb2, 0x3d5d86, 0x39543f, 0x8c463d,
                                       0x3c3e40, 0x8d8a82, 0x6b5842};
    const rgb colour = rgb_hex(PICK(random, colours));
    const rigid frame = builder_stand(builder, at_m, random_uniform(random, 0, M_PI));
    const bool is_rustic = builder->world->land.kind->layout.town_road == ROAD_TRACK;
    const int kind = is_rustic ? 2 + random_below(random, 6) : random_below(random, 8);
    sim_mesh *mesh = builder->mesh;
    if (!builder_has_room(builder, at_m, kind < 2 ? 1.7 : 0.8))
        return;
    if (kind == 0 && begin(builder, frame, 1.3, 1.3, 2.4, colour)) {
        mesh_tube(mesh, (vec3){0, 0, 1.95}, (vec3){0, 0, 2.4}, 1.3, 0, 8);
        mesh->colour = rgb_grey(0.5);
        upright(mesh, -0.2, 2, 0.03, 0.03);
        upright(mesh, 0.7, 0.74, 0.55, 0.55);
    } else if (kind == 1 && begin(builder, frame, 1.6, 1.6, 0.8, (rgb){0.03F, 0.13F, 0.3F})) {
        upright(mesh, 0.65, 0.75, 1.6, 1.6);
        mesh->colour = rgb_grey(0.025);
        upright(mesh, -0.2, 0.76, 1.3, 1.3);
    } else if ((kind == 2 || kind == 3) && begin(builder, frame, 0.3, 0.3, 0.9, colour)) {
        upright(mesh, -0.2, 0.88, 0.29, 0.29);
    } else if ((kind == 4 || kind == 5) && begin(builder, frame, 0.65, 0.37, 1.1, colour)) {
        prop_box(mesh, (vec3){-0.33, 0, -0.2}, 0.29, 0.36, 1.27);
        mesh->colour = rgb_grey(0.05);
        prop_box(mesh, (vec3){0.33, 0, -0.2}, 0.29, 0.36, 1.27);
    } else if (kind > 5 && begin(builder, frame, 1.1, 0.6, 0.4, colour)) {
        for (int i = 0; i < 7; i++) {
            const vec3 end = {random_uniform(random, 0.7, 1.05), 0.15 * (i - 3),
                              0.08 + 0.13 * (i % 2)};
            mesh->colour = pick_near(random, (rgb){0.2F, 0.14F, 0.09F}, 0.4);
            mesh_tube(mesh, (vec3){end.x - 1.75, end.y, end.z}, end, 0.1, 0.09, 5);
        }
    }
}
