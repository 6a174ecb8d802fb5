#include "sim/worlds/aerial.h"
#include "sim/worlds/cladding.h"
#include "sim/worlds/pick.h"

static const char *const worlds[] = {"park", "urban", "farmland", "rural", "desert", NULL};
static const double published_step_m = 3;

static const recipe_preset presets[] = {
    {"default", "boards from 0 to 60 degrees, seen from 3 to 27 m", 1000, 9, 640, 480, NULL},
    {"method-1", "straight down, from 3 to 27 m in steps of 3", 1800, 9, 640, 640,
     &published_step_m},
    {NULL, NULL, 0, 0, 0, 0, NULL}};

/* Rests its low edge on the ground, and its high one on two sticks. */
static void add_board(const recipe_options *options, sim_scene *scene, rigid frame,
                      random_stream *random)
{
    const double length_m = random_uniform(random, 0.9, 2),
                 width_m = random_uniform(random, 0.7, 1.25);
    const double slope_rad =
        random_chance(random, 0.08) ? 0 : random_uniform(random, 0, 60) * RAD_PER_DEG;
    const double thickness_m = 0.018;
    surface_finish print = finish_draw(random, (cladding)random_below(random, CLADDINGS));
    print.scale *= (float)random_uniform(random, 0.35, 1);
    if (options->photo_count > 0)
        print.photo = options->photos[random_below(random, options->photo_count)];

    g_autoptr(sim_mesh) mesh = mesh_new();
    const vec3 foot = {0, -width_m / 2 * cos(slope_rad), thickness_m + 0.005};
    mesh->frame = rigid_mul(frame, (rigid){rotation_from_vector((vec3){slope_rad, 0, 0}), foot});
    const vec3 corners[] = {{-length_m / 2, 0, 0},
                            {length_m / 2, 0, 0},
                            {length_m / 2, width_m, 0},
                            {-length_m / 2, width_m, 0}};
    mesh->colour = (rgb){0.42F, 0.32F, 0.2F};
    mesh_box(mesh, (vec3){-length_m / 2, 0, -thickness_m}, (vec3){length_m / 2, width_m, -0.002});
    for (int side = -1; side <= 1; side += 2) {
        const vec3 top = {side * 0.4 * length_m, 0.9 * width_m, -0.02};
        const double stick_m = 0.9 * width_m * sin(slope_rad / 2) * 2;
        const vec3 down = {0, -sin(slope_rad / 2), -cos(slope_rad / 2)};
        mesh_tube(mesh, top, vec3_step(top, down, stick_m + 0.05), 0.016, 0.016, 4);
    }
    mesh->colour = rgb_grey(1);
    mesh->material = finish_material(scene, print);
    mesh->object = scene_object(
        scene, (object_label){.kind = CLASS_SURFACE,
                              .type = "board",
                              .material = print.photo ? "photo" : cladding_name(print.kind)});
    mesh_polygon(mesh, corners, 4);
    scene_add(scene, mesh, scene_object(scene, (object_label){.kind = CLASS_CLUTTER}));
}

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
        add_board(options, world->scene,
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
