#include "sim/worlds/aerial.h"
#include "sim/worlds/pick.h"

static const recipe_range published_m = {100, 400}, broad_m = {2, 500};

static const recipe_preset presets[] = {
    {"default", "any land from 2 to 500 m, dawn to dusk", 1000, 8, 640, 480, NULL},
    {"method-2", "straight down from 100 to 400 m, through one lens", 2000, 10, 512, 512,
     &published_m},
    {NULL, NULL, 0, 0, 0, 0, NULL}};

static alight_status build(const recipe_options *options, random_stream *random,
                           recipe_world *world, alight_error *error)
{
    static const char *const mixture[] = {"town",    "farmland", "forest",    "hills", "water",
                                          "village", "urban",    "farmland",  "park",  "town",
                                          "rural",   "desert",   "semi-urban"};
    world_options wanted = world_defaults(mixture[world->index % (long)G_N_ELEMENTS(mixture)]);
    wanted.radius_m = 150;
    recipe_range height_m = published_m;
    if (!options->preset->settings) {
        /* One world serves one of eight bands of height, so that it needs one level of detail. */
        const double bands = 8, ratio = pow(broad_m.high / broad_m.low, 1 / bands);
        height_m.low =
            broad_m.low * pow(ratio, floor(bands * spread_evenly(world->index, M_SQRT2)));
        height_m.high = height_m.low * ratio;
    }
    return aerial_build(options, wanted,
                        aerial_range(options->height_m, height_m.low, height_m.high), random, world,
                        error);
}

static void shoot(const recipe_options *options, const recipe_world *world, long index,
                  random_stream *random, sim_shot *shot, json_t *fields)
{
    (void)index;
    (void)fields;
    const aerial_plan *plan = world->plan;
    aerial_view view = {random_uniform(random, plan->height_m.low, plan->height_m.high), 90};
    if (options->preset->settings)
        aerial_plain_lens(options, 50, random, shot);
    else
        view.pitch_deg = fmin(random_uniform(random, view.height_m < 100 ? 55 : 75, 130), 90);
    view.pitch_deg = recipe_pick(random, options->pitch_deg, view.pitch_deg);
    for (int tries = 0; tries < 2000; tries++) {
        vec2 at_m = {random_uniform(random, -95, 95), 0};
        at_m.y = random_uniform(random, -95, 95);
        if (aerial_aim(world, (vec3){at_m.x, at_m.y, world_surface_m(plan->world, at_m)}, view,
                       random, shot))
            break;
    }
}

const sim_recipe recipe_terrain = {
    .name = "terrain",
    .summary = "town, forest, farmland, hills and water, labelled with height",
    .presets = presets,
    .worlds = world_names,
    .build = build,
    .shoot = shoot};
