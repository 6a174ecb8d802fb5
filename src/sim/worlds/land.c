#include "sim/worlds/land.h"
#include "sim/scene/noise.h"
#include "sim/worlds/pick.h"

const char *const world_names[] = {"urban",  "semi-urban", "rural", "village", "town",   "farmland",
                                   "forest", "hills",      "water", "park",    "desert", NULL};

/* In the order of the names. */
static const land_kind kinds[] = {
    {.layout = {USE_CITY,
                0,
                {[USE_CITY] = 5, [USE_HOUSES] = 4, [USE_PARK] = 0.5},
                {120, 76},
                0.06,
                0,
                0,
                ROAD_STREET},
     .least_dry = 0.1,
     .most_dry = 0.7,
     .hills_m = 1.5,
     .hills_wide_m = 400},
    {.layout = {USE_MIXED,
                130,
                {[USE_MIXED] = 3, [USE_FIELDS] = 3, [USE_WILD] = 1},
                {100, 64},
                0.25,
                0.4,
                0.4,
                ROAD_TRACK},
     .least_dry = 0.35,
     .most_dry = 0.9,
     .hills_m = 3,
     .hills_wide_m = 400,
     .wooded = -0.5},
    {.layout = {USE_HUTS,
                110,
                {[USE_HUTS] = 1, [USE_FIELDS] = 3, [USE_WILD] = 2},
                {90, 66},
                0.45,
                0,
                0.4,
                ROAD_TRACK},
     .least_dry = 0.5,
     .most_dry = 1.05,
     .hills_m = 4,
     .hills_wide_m = 400,
     .wooded = -0.6},
    {.layout = {USE_HOUSES,
                125,
                {[USE_HOUSES] = 0.4, [USE_FIELDS] = 5, [USE_WOOD] = 1},
                {92, 62},
                0.16,
                0.2,
                0.3,
                ROAD_LANE},
     .least_dry = 0.05,
     .most_dry = 0.5,
     .hills_m = 2,
     .hills_wide_m = 400},
    {.layout = {USE_HOUSES,
                0,
                {[USE_CITY] = 2, [USE_HOUSES] = 7, [USE_PARK] = 1, [USE_WOOD] = 0.4},
                {125, 66},
                0.16,
                0,
                0,
                ROAD_STREET},
     .least_dry = 0.05,
     .most_dry = 0.75,
     .hills_m = 5,
     .hills_wide_m = 600},
    {.layout = {USE_FIELDS,
                100,
                {[USE_HOUSES] = 0.15, [USE_FIELDS] = 10, [USE_WOOD] = 1},
                {170, 120},
                0.25,
                0.25,
                0.3,
                ROAD_LANE},
     .least_dry = 0,
     .most_dry = 0.7,
     .hills_m = 10,
     .hills_wide_m = 600},
    {.layout = {USE_WILD, 0, {[USE_WILD] = 1}, {260, 200}, 0.9, 0.15, 0.3, ROAD_TRACK},
     .least_dry = 0,
     .most_dry = 0.5,
     .hills_m = 22,
     .hills_wide_m = 500,
     .wooded = 0.6},
    {.layout = {USE_WILD, 0, {[USE_WILD] = 1}, {280, 220}, 1, 0.1, 0.3, ROAD_TRACK},
     .least_dry = 0.1,
     .most_dry = 0.9,
     .hills_m = 110,
     .hills_wide_m = 420,
     .mountains_m = 300,
     .wooded = -0.45},
    {.layout =
         {USE_WILD, 150, {[USE_FIELDS] = 1, [USE_WILD] = 3}, {190, 140}, 0.6, 0.1, 0.2, ROAD_LANE},
     .least_dry = 0,
     .most_dry = 0.6,
     .hills_m = 14,
     .hills_wide_m = 300,
     .wooded = -0.1,
     .has_water = true},
    {.layout = {USE_PARK,
                0,
                {[USE_HOUSES] = 5, [USE_PARK] = 2, [USE_WOOD] = 1},
                {130, 84},
                0.25,
                0.3,
                0.3,
                ROAD_LANE},
     .least_dry = 0.05,
     .most_dry = 0.75,
     .hills_m = 2,
     .hills_wide_m = 400},
    {.layout = {USE_DESERT, 0, {[USE_DESERT] = 1}, {300, 240}, 0, 0, 0, ROAD_TRACK},
     .least_dry = 0.9,
     .most_dry = 1.1,
     .hills_m = 5,
     .hills_wide_m = 260,
     .mountains_m = 400},
};
G_STATIC_ASSERT(G_N_ELEMENTS(kinds) + 1 == G_N_ELEMENTS(world_names));

const land_kind *land_kind_named(const char *name)
{
    for (int i = 0; world_names[i]; i++)
        if (g_strcmp0(name, world_names[i]) == 0)
            return &kinds[i];
    return NULL;
}

/* A lake or a river lies to one side, so that there is always a shore near the origin. */
static double with_water_m(const sim_land *land, float x_m, float y_m, double dry_m)
{
    const land_layout *layout = &land->layout;
    const float toward_m = x_m * layout->turn_cos + y_m * layout->turn_sin;
    if (layout->seed & 1U)
        return dry_m - 0.04 * clamp_float(toward_m, -130, 200);
    const float along_m = y_m * layout->turn_cos - x_m * layout->turn_sin;
    const float meander_m = 45 * sway(along_m / 430) + 8 * sway(along_m / 130);
    const float bank_m = fabsf(toward_m - 38 - meander_m);
    return 0.1 * min_float(bank_m, 30) + ramp(bank_m, 5, 120) * fabs(dry_m);
}

static double hills_m(const sim_land *land, float x_m, float y_m)
{
    const land_kind *kind = land->kind;
    const float per_m = (float)(1 / kind->hills_wide_m);
    const double dry_m = kind->hills_m * noise_fractal(x_m * per_m + 0.4F, y_m * per_m + 0.3F, 5,
                                                       0.45F, 0, land->layout.seed);
    return kind->has_water ? with_water_m(land, x_m, y_m, dry_m) : dry_m;
}

static double mountains_m(const sim_land *land, float x_m, float y_m, float distance_m)
{
    const float rise = ramp(distance_m, 600, 2800);
    if (land->kind->mountains_m * rise <= 0)
        return 0;
    float ridges = 0, weight = 0.6F, per_m = 1 / 900.0F;
    for (uint32_t i = 0; i < 4; i++) {
        const float ridge =
            1 - fabsf(noise_value((0.8F * x_m + 0.6F * y_m) * per_m,
                                  (0.8F * y_m - 0.6F * x_m) * per_m, 0, land->layout.seed + 9 + i));
        ridges += weight * ridge * ridge;
        weight *= 0.45F;
        per_m *= 2.1F;
    }
    return land->kind->mountains_m * rise * ridges;
}

/* A bowl with a wavy rim, which the water fills about half way up. */
static double pond_depth_m(const sim_land *land, float x_m, float y_m, float distance_m)
{
    const float radius_m = (float)land->pond_m;
    const float wave = noise_value(x_m / radius_m, y_m / radius_m, 0, land->layout.seed + 20);
    return 2.4 * (1 - ramp(distance_m * (1 + 0.25F * wave), radius_m - 4, radius_m + 4));
}

static double height_m(double x_m, double y_m, const void *context)
{
    const sim_land *land = context;
    const float x = (float)x_m, y = (float)y_m, distance_m = sqrtf(x * x + y * y);
    /* Level a little beyond the clearing, so that every triangle in it is. */
    const float level_m = 1.2F * (float)land->clearing_m + 8;
    const float freedom = land->clearing_m > 0 ? ramp(distance_m, level_m, 2 * level_m + 30) : 1;
    const double dry_m =
        freedom * (hills_m(land, x, y) - land->origin_m + mountains_m(land, x, y, distance_m));
    if (land->pond_m > 0) /* the only hollow, or the others would fill too */
        return fabs(dry_m) - pond_depth_m(land, x, y, distance_m);
    return dry_m + land->incline * x_m;
}

static void add_water(sim_land *land, sim_scene *scene, double half_side_m, random_stream *random)
{
    static const rgb waters[] = {{0.012F, 0.03F, 0.04F},
                                 {0.022F, 0.04F, 0.025F},
                                 {0.07F, 0.06F, 0.025F},
                                 {0.008F, 0.03F, 0.065F},
                                 {0.01F, 0.055F, 0.07F}};
    land->water = pick_near(random, PICK(random, waters), 0.2);
    land->water_m = -1.2;
    g_autoptr(sim_mesh) mesh = mesh_new();
    mesh->material =
        scene_material(scene, &(sim_material){.paint = land_paint_water, .paint_context = land});
    mesh_card(mesh, (vec3){-half_side_m, -half_side_m, land->water_m},
              (vec3){2 * half_side_m, 0, 0}, (vec3){0, 2 * half_side_m, 0});
    scene_add(scene, mesh, scene_object(scene, (object_label){.kind = CLASS_WATER}));
}

void land_build(sim_land *land, const land_kind *kind, const world_options *options,
                sim_scene *scene, random_stream *random)
{
    land->kind = kind;
    land->scene = scene;
    land->radius_m = options->radius_m;
    land->clearing_m = options->clearing_m;
    land->pond_m = options->pond_m;
    land->incline = tan(options->incline_deg * RAD_PER_DEG);
    land->photos = options->photos;
    land->photo_count = options->photo_count;
    land->photo_m = options->photo_m;
    land->water_m = -INFINITY;
    layout_draw(&land->layout, &kind->layout, random);
    land->palette = palette_draw(random, kind->least_dry, kind->most_dry);
    land->origin_m = hills_m(land, 0, 0);
    plots_init(&land->plots, options->radius_m + 60);

    const sim_material material = kind->layout.centre == USE_DESERT
                                      ? land_desert_material(land, scene, random)
                                      : (sim_material){.paint = land_paint, .paint_context = land};
    const bool is_rugged = kind->mountains_m > 0 || kind->has_water;
    const ground_grid grid = {.height_m = height_m,
                              .context = land,
                              .half_side_m = 4000,
                              .cell_m = 4,
                              .cells = is_rugged ? 176 : 96,
                              .material = scene_material(scene, &material),
                              .object = scene_object(scene, (object_label){.kind = CLASS_GROUND})};
    scene_add_ground(scene, &grid);
    scene_describe_ground(scene, land_shows, land);
    if (kind->has_water || land->pond_m > 0)
        add_water(land, scene, grid.half_side_m, random);
}

void land_clear(sim_land *land)
{
    plots_clear(&land->plots);
}
