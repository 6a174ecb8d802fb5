#include "base/status.h"
#include "sim/worlds/districts.h"

world_options world_defaults(const char *name)
{
    return (world_options){.name = name, .radius_m = 120, .nearest_m = 10};
}

static void world_free(void *data)
{
    sim_world *world = data;
    land_clear(&world->land);
    plots_clear(&world->solids);
    g_array_unref(world->buildings);
    g_free(world);
}

static bool is_in_reach(const sim_land *land, const land_block *block)
{
    const plan_point origin = layout_to_plan(&land->layout, (vec2){0, 0});
    double gap_m[2];
    for (int axis = 0; axis < 2; axis++)
        gap_m[axis] =
            fmaxf(fmaxf(block->low[axis] - origin.at[axis], origin.at[axis] - block->high[axis]) -
                      2 * land->layout.bend_m[axis],
                  0);
    return square(gap_m[0]) + square(gap_m[1]) < square(land->radius_m);
}

static void fill_block(world_builder *builder, const land_block *block)
{
    random_stream random = random_seeded(block->bits);
    random_stream traffic = random_fork(&random, UINT32_MAX);
    district_streets(builder, block, &traffic);
    if (use_is_settled(block->use))
        district_settle(builder, block, &random);
    else if (block->use == USE_PARK)
        district_park(builder, block, &random);
    else if (block->use == USE_FIELDS)
        district_farm(builder, block, &random);
    else
        district_wild(builder, block, &random);
}

static void pave_clearing(world_builder *builder, double radius_m, random_stream *random)
{
    static const plot_cover covers[] = {PLOT_CONCRETE, PLOT_CONCRETE, PLOT_PAVERS, PLOT_ASPHALT,
                                        PLOT_PARKING,  PLOT_GRAVEL,   PLOT_DIRT};
    const rigid frame = district_frame(builder, 0, 0);
    const double half_length_m = radius_m + random_uniform(random, 1, 8);
    const plot outline = plot_rectangle(frame_at((vec3){0, 0, 0}, frame_turn_rad(frame)),
                                        half_length_m, radius_m + 1);
    builder_paint(builder, outline, PICK(random, covers), random);
}

const sim_world *world_build(sim_scene *scene, const world_options *options, random_stream *random,
                             alight_error *error)
{
    const land_kind *kind = land_kind_named(options->name);
    if (!kind) {
        g_autofree char *names = g_strjoinv(", ", (char **)world_names);
        alight_fail(error, ALIGHT_BAD_INPUT, "there is no world called %s; choose from %s",
                    options->name, names);
        return NULL;
    }
    if (!(options->radius_m > 0 && options->radius_m <= WORLD_MAX_RADIUS_M)) {
        alight_fail(error, ALIGHT_BAD_INPUT,
                    "a world's radius is %g m; give one above 0 and up to %d", options->radius_m,
                    WORLD_MAX_RADIUS_M);
        return NULL;
    }
    sim_world *world = g_new0(sim_world, 1);
    world->buildings = g_array_new(FALSE, FALSE, sizeof(world_building));
    plots_init(&world->solids, options->radius_m + 60);
    land_build(&world->land, kind, options, scene, random);
    scene_keep(scene, world, world_free);
    scene_describe(scene, options->name, options->radius_m);

    world_builder builder;
    builder_init(&builder, scene, world, options, random_seeded(random_bits(random)));
    for (int column = 1; column < LAYOUT_SIDE - 1; column++)
        for (int row = 1; row < LAYOUT_SIDE - 1; row++) {
            const land_block block = layout_block(&world->land.layout, column, row);
            if (is_in_reach(&world->land, &block))
                fill_block(&builder, &block);
        }
    random_stream paving = random_seeded(random_bits(random));
    if (options->paved_clearing)
        pave_clearing(&builder, options->clearing_m, &paving);
    scene_add(scene, builder.mesh, builder.clutter);
    mesh_free(builder.mesh);
    return world;
}

/* The ground at a disc's centre and at points on two rings within it. */
typedef struct {
    double lowest_m, highest_m, steepest;
} ground_survey;

static ground_survey survey(const sim_scene *scene, vec2 centre_m, double radius_m)
{
    const double step_m = 0.05;
    ground_survey found = {INFINITY, -INFINITY, 0};
    for (int i = 0; i <= 24; i++) {
        const double out_m = i == 0 ? 0 : i % 3 ? radius_m : radius_m / 2;
        const double x_m = centre_m.x + out_m * cos(i * M_PI / 12),
                     y_m = centre_m.y + out_m * sin(i * M_PI / 12);
        const double z_m = scene_ground_m(scene, x_m, y_m);
        found.lowest_m = fmin(found.lowest_m, z_m);
        found.highest_m = fmax(found.highest_m, z_m);
        found.steepest =
            fmax(found.steepest, hypot(scene_ground_m(scene, x_m + step_m, y_m) - z_m,
                                       scene_ground_m(scene, x_m, y_m + step_m) - z_m) /
                                     step_m);
    }
    return found;
}

bool world_is_open(const sim_world *world, vec2 centre_m, double radius_m, double max_slope_deg)
{
    if (!isinf(plots_top_m(&world->solids, centre_m, radius_m)))
        return false;
    const ground_survey ground = survey(world->land.scene, centre_m, radius_m);
    return ground.lowest_m > world->land.water_m + 0.05 &&
           atan(ground.steepest) <= max_slope_deg * RAD_PER_DEG;
}

double world_top_m(const sim_world *world, vec2 centre_m, double radius_m)
{
    return fmax(fmax(survey(world->land.scene, centre_m, radius_m).highest_m, world->land.water_m),
                plots_top_m(&world->solids, centre_m, radius_m));
}

const world_building *world_buildings(const sim_world *world, int *count)
{
    *count = (int)world->buildings->len;
    return (const world_building *)world->buildings->data;
}

double world_surface_m(const sim_world *world, vec2 at_m)
{
    return fmax(scene_ground_m(world->land.scene, at_m.x, at_m.y), world->land.water_m);
}
