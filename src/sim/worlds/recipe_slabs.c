#include "sim/worlds/aerial.h"
#include "sim/worlds/board.h"
#include "sim/worlds/pick.h"

static const char *const worlds[] = {"park", "urban", "farmland", "rural", "desert", NULL};
static const double published_step_m = 3;

static const recipe_preset presets[] = {
    {"default", "boards from 0 to 60 degrees, seen from 3 to 27 m", 1000, 9, 640, 480, NULL},
    {"method-1", "straight down, from 3 to 27 m in steps of 3", 1800, 9, 640, 640,
     &published_step_m},
    {NULL, NULL, 0, 0, 0, 0, NULL}};

static alight_status build(const recipe_options *options, random_stream *random,
                           recipe_world *world, alight_error *error)
{
    world_options wanted = world_defaults(worlds[random_below(random, G_N_ELEMENTS(worlds) - 1)]);
    wanted.radius_m = 25;
    wanted.clearing_m = 8;
    wanted.paved_clearing = random_chance(random, 0.4);
    wanted.without_buildings = true;
    const alight_status status =
        aerial_build(options, wanted, aerial_range(options->height_m, 3, 27), random, world, error);
    if (status != ALIGHT_OK)
        return status;
    aerial_plan *plan = world->plan;
    plan->board_count = random_chance(random, 0.3) ? 1 : 2 + random_below(random, 5);
    const double spacing_m = random_uniform(random, 2.5, 4.5),
                 start_rad = random_uniform(random, 0, 2 * M_PI);
    for (int i = 0; i < plan->board_count; i++) {
        const double bearing_rad = start_rad + 1.2 * i,
                     out_m = i ? spacing_m * random_uniform(random, 1, 1.4) : 0;
        plan->boards_m[i] = (vec3){out_m * cos(bearing_rad), out_m * sin(bearing_rad), 0};
        board_add(world->scene, options->photos, options->photo_count,
                  frame_at(plan->boards_m[i], random_uniform(random, 0, 2 * M_PI)), random);
    }
    return ALIGHT_OK;
}

static void shoot(const recipe_options *options, const recipe_world *world, long index,
                  random_stream *random, sim_shot *shot, json_t *fields)
{
    (void)fields;
    const aerial_plan *plan = world->plan;
    const double *step_m = options->preset->settings;
    aerial_view view = {random_uniform(random, 3, 27), 90};
    if (step_m) {
        view.height_m = *step_m * (double)(1 + index % 9);
        aerial_plain_lens(options, 60, random, shot);
    } else {
        view.pitch_deg = fmin(random_uniform(random, 70, 110), 90);
    }
    view.height_m = recipe_pick(random, options->height_m, view.height_m);
    view.pitch_deg = recipe_pick(random, options->pitch_deg, view.pitch_deg);
    const double half_view =
        min_int(options->width_px, options->height_px) / (2 * shot->camera.fx_px);
    const double spread_m = 0.6 * half_view * view.height_m;
    for (int tries = 0; tries < 50; tries++) {
        vec3 target_m = plan->boards_m[random_below(random, plan->board_count)];
        target_m.x += random_uniform(random, -spread_m, spread_m);
        target_m.y += random_uniform(random, -spread_m, spread_m);
        if (aerial_aim(world, target_m, view, random, shot))
            break;
    }
}

const sim_recipe recipe_slabs = {.name = "slabs",
                                 .summary = "printed boards, propped at known slopes",
                                 .presets = presets,
                                 .worlds = worlds,
                                 .build = build,
                                 .shoot = shoot};
