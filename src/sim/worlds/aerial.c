#include "sim/worlds/aerial.h"

recipe_range aerial_range(recipe_range asked, double low, double high)
{
    return isnan(asked.low) ? (recipe_range){low, high} : asked;
}

alight_status aerial_build(const recipe_options *options, world_options wanted,
                           recipe_range height_m, random_stream *random, recipe_world *world,
                           alight_error *error)
{
    wanted.name = options->world ? options->world : wanted.name;
    wanted.radius_m = fmin(wanted.radius_m + 1.2 * height_m.high, WORLD_MAX_RADIUS_M);
    wanted.nearest_m = height_m.low;
    wanted.photos = options->photos;
    wanted.photo_count = options->photo_count;
    aerial_plan *plan = g_new0(aerial_plan, 1);
    world->plan = plan;
    plan->height_m = height_m;
    plan->world = world_build(world->scene, &wanted, random, error);
    return plan->world ? ALIGHT_OK : ALIGHT_BAD_INPUT;
}

bool aerial_aim(const recipe_world *world, vec3 target_m, aerial_view view, random_stream *random,
                sim_shot *shot)
{
    const sim_world *land = ((const aerial_plan *)world->plan)->world;
    const double heading_deg = random_uniform(random, 0, 360),
                 margin_m = fmin(view.height_m / 3, 3);
    const double drop_m =
        fmax(view.height_m + world_surface_m(land, (vec2){target_m.x, target_m.y}) - target_m.z, 0);
    const double back_m = drop_m / tan(fmax(view.pitch_deg, 20) * RAD_PER_DEG);
    const vec2 at_m = {target_m.x - back_m * sin(heading_deg * RAD_PER_DEG),
                       target_m.y - back_m * cos(heading_deg * RAD_PER_DEG)};
    const double wanted_m = world_surface_m(land, at_m) + view.height_m;
    const double free_m = world_top_m(land, at_m, margin_m) + margin_m;
    shot->world_from_camera =
        shot_pose((vec3){at_m.x, at_m.y, fmax(wanted_m, free_m)}, heading_deg, view.pitch_deg, 0);
    return wanted_m >= free_m;
}

void aerial_plain_lens(const recipe_options *options, double fov_deg, random_stream *random,
                       sim_shot *shot)
{
    shot->camera = alight_camera_from_fov(options->width_px, options->height_px,
                                          recipe_pick(random, options->fov_deg, fov_deg));
}
