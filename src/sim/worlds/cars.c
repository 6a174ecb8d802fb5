#include "sim/worlds/props.h"

typedef struct {
    double length_m, width_m, height_m, waist_m;
    double
        cabin[4]; /* as shares of the length from the tail: its foot, its roof's ends, its foot */
} car_build;

static const car_build builds[CAR_KINDS] = {{4.0, 1.74, 1.47, 0.92, {0.03, 0.15, 0.57, 0.77}},
                                            {4.7, 1.82, 1.44, 0.92, {0.14, 0.29, 0.57, 0.74}},
                                            {4.6, 1.88, 1.68, 1.05, {0.02, 0.1, 0.6, 0.75}},
                                            {5.3, 2.0, 2.2, 1.2, {0.01, 0.02, 0.72, 0.85}}};
static const rgb black = {0.015F, 0.015F, 0.016F}, white = {1, 1, 1};

static void body(sim_mesh *mesh, const car_build *car)
{
    /* Share of the length, of the width and of the waist's height. */
    static const vec3 stations[] = {{0, 0.7, 0.36},     {0.004, 0.8, 0.78}, {0.04, 0.94, 0.98},
                                    {0.2, 1, 1},        {0.74, 1, 1},       {0.9, 0.96, 0.92},
                                    {0.975, 0.82, 0.8}, {1, 0.62, 0.6},     {1, 0.6, 0.32}};
    static const vec2 section[] = {{-0.96, 0},  {-1, 0.6},    {-0.91, 0.95}, {-0.5, 1.02},
                                   {0.5, 1.02}, {0.91, 0.95}, {1, 0.6},      {0.96, 0}};
    enum { ROWS = G_N_ELEMENTS(stations), COLUMNS = G_N_ELEMENTS(section) };
    const double sill_m = 0.22;
    vec3 points[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const vec3 at = stations[i / COLUMNS];
        const vec2 around = section[i % COLUMNS];
        points[i] = (vec3){(at.x - 0.5) * car->length_m, around.x * at.y * car->width_m / 2,
                           sill_m + around.y * (at.z * car->waist_m - sill_m)};
    }
    mesh_sheet(mesh, points, COLUMNS, ROWS);
}

static vec3 cabin_corner(const car_build *car, int index, double side)
{
    const bool is_roof = index == 1 || index == 2;
    return (vec3){(car->cabin[index] - 0.5) * car->length_m,
                  side * car->width_m * (is_roof ? 0.34 : 0.44),
                  is_roof ? car->height_m - 0.05 : 0.95 * car->waist_m};
}

static void cabin(sim_mesh *mesh, const car_build *car, int paint_material, int glass_material)
{
    vec3 roof[9];
    for (int i = 0; i < 9; i++) {
        const int row = i / 3, column = i % 3;
        const vec3 back = cabin_corner(car, 1, column - 1),
                   front = cabin_corner(car, 2, column - 1);
        roof[i] = vec3_step(back, vec3_sub(front, back), row / 2.0);
        roof[i].z += row == 1 && column == 1 ? 0.05 : 0;
    }
    mesh_sheet(mesh, roof, 3, 3);
    for (int side = -1; side <= 1; side += 2) {
        mesh->material = paint_material;
        mesh->colour = white;
        vec3 outline[4];
        for (int i = 0; i < 4; i++)
            outline[i] = cabin_corner(car, i, side);
        for (int i = 0; i < 3; i++)
            mesh_tube(mesh, outline[i], outline[i + 1], 0.05, 0.05, 4);
        const vec3 mirror = {outline[3].x - 0.3, side * (car->width_m / 2 + 0.03), car->waist_m};
        prop_box(mesh, mirror, 0.05, 0.1, 0.11);
        if (car->height_m < 2) {
            mesh->material = glass_material;
            mesh->colour = (rgb){0.025F, 0.033F, 0.04F};
        }
        mesh_polygon(mesh, outline, 4);
    }
    mesh->material = glass_material;
    mesh->colour = (rgb){0.025F, 0.033F, 0.04F};
    for (int i = 0; i < 4; i += 2)
        mesh_quad(mesh, cabin_corner(car, i, -1), cabin_corner(car, i, 1),
                  cabin_corner(car, i + 1, 1), cabin_corner(car, i + 1, -1));
}

void car_shape(sim_mesh *mesh, int kind, int paint_material, int glass_material)
{
    const car_build *car = &builds[kind];
    mesh->material = paint_material;
    body(mesh, car);
    cabin(mesh, car, paint_material, glass_material);
    mesh->material = 0;
    for (int i = 0; i < 4; i++) {
        const double end = i & 1 ? 1 : -1, side = i & 2 ? 1 : -1;
        const vec3 hub = {end * 0.3 * car->length_m, side * (car->width_m / 2 + 0.005), 0.32};
        mesh->colour = black;
        mesh_tube(mesh, hub, (vec3){hub.x, hub.y - side * 0.22, hub.z}, 0.32, 0.32, 10);
        mesh->colour = end > 0 ? rgb_grey(0.9) : (rgb){0.4F, 0.01F, 0.01F};
        prop_box(
            mesh,
            (vec3){end * 0.465 * car->length_m, side * 0.31 * car->width_m, 0.67 * car->waist_m},
            0.12, 0.17, 0.13);
    }
}

void car_add(world_builder *builder, vec2 at_m, double heading_rad, random_stream *random)
{
    static const uint32_t paints[] = {0xe2e2e0, 0xe2e2e0, 0xdcdad2, 0xa9acb0, 0x9b9ea1,
                                      0x5d6064, 0x45484c, 0x232325, 0x232325, 0x8f1f1f,
                                      0x24396b, 0x4b6b8f, 0x2f4638, 0xa39577};
    const int kind = pick_weighted(random, (const double[]){3, 3, 3, 1}, CAR_KINDS);
    const rgb paint = rgb_hex(PICK(random, paints));
    const rigid frame =
        builder_rest(builder, at_m, heading_rad + random_uniform(random, -0.04, 0.04));
    const car_build *car = &builds[kind];
    if (!builder_may_use(builder, at_m, 3) ||
        !isinf(plots_top_m(&builder->world->solids, at_m, 1.1)))
        return;
    stock_model *stock = &builder->cars[kind];
    if (!stock->is_made) {
        g_autoptr(sim_mesh) mesh = mesh_new();
        car_shape(mesh, kind, builder->lacquer, builder->glass);
        *stock = builder_stock(builder, mesh);
    }
    scene_place(builder->scene, stock->model, frame, 1, paint, builder->vehicles);
    const plot outline = plot_rectangle(frame, car->length_m / 2 + 0.2, car->width_m / 2 + 0.2);
    builder_occupy(builder, outline, frame.translation.z + car->height_m + 1);
    builder_paint(builder, outline, PLOT_SHADE, random);
}
