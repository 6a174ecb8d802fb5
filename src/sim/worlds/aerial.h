/* What the roofs, slabs and terrain recipes share: a world, and a camera in the air over it. */
#ifndef ALIGHT_SIM_WORLDS_AERIAL_H
#define ALIGHT_SIM_WORLDS_AERIAL_H

#include "sim/synth/recipe.h"
#include "sim/worlds/world.h"

/* A recipe's plan. */
typedef struct {
    const sim_world *world;
    recipe_range height_m; /* that the world was built to be seen from */
    int board_count;
    vec3 boards_m[8];
} aerial_plan;

/* The user's range, or else the recipe's. */
recipe_range aerial_range(recipe_range asked, double low, double high);

/* Builds the world with the user's photos, and with the detail that these heights need. */
alight_status aerial_build(const recipe_options *options, world_options wanted,
                           recipe_range height_m, random_stream *random, recipe_world *world,
                           alight_error *error);

typedef struct {
    double height_m; /* over the ground or the water below the camera */
    double pitch_deg;
} aerial_view;

/* A pose with any heading that has the target in the middle of the picture. Returns false if the
 * camera is then in or against something, and lifts it clear. */
bool aerial_aim(const recipe_world *world, vec3 target_m, aerial_view view, random_stream *random,
                sim_shot *shot);

/* A lens without distortion, of the user's field of view or else this one. */
void aerial_plain_lens(const recipe_options *options, double fov_deg, random_stream *random,
                       sim_shot *shot);

#endif
