/* A recipe makes worlds, and shots of them. Both depend only on the options and an index, so any
 * frame can be made alone, on any thread or machine. Recipes keep no state of their own. */
#ifndef ALIGHT_SIM_SYNTH_RECIPE_H
#define ALIGHT_SIM_SYNTH_RECIPE_H

#include "sim/render/shot.h"
#include "sim/scene/scene.h"

#include <jansson.h>

typedef struct {
    const char *name, *summary;
    long count;            /* frames, unless the user says otherwise */
    long frames_per_world; /* frame i shows world i / frames_per_world */
    int width_px, height_px;
    const void *settings; /* the recipe's own */
} recipe_preset;

/* What the user asked for, as 40 or 25:50; both NAN if nothing. */
typedef struct {
    double low, high;
} recipe_range;

typedef struct {
    uint64_t seed;
    const recipe_preset *preset;
    const char *world; /* one of the recipe's worlds, or NULL for its own choice */
    int width_px, height_px;
    recipe_range height_m, pitch_deg, fov_deg; /* pitch as in shot_pose() */
    const sim_texture *const *photos;          /* the user's, for ground and roofs */
    int photo_count;
    const char *const *models; /* the user's glTF or OBJ targets; NULL-terminated, or NULL */
} recipe_options;

/* Uniform in the user's range if there is one, and otherwise the recipe's own choice. */
static inline double recipe_pick(random_stream *random, recipe_range asked, double otherwise)
{
    const double value = random_uniform(random, asked.low, asked.high);
    return isnan(value) ? otherwise : value;
}

typedef struct {
    long index;
    sim_scene *scene;
    void *plan; /* what build leaves for shoot, if anything; freed with g_free */
} recipe_world;

typedef struct {
    const char *name, *summary;
    const recipe_preset *presets; /* the default first; ends with a NULL name */
    const char *const *worlds;    /* for --world; NULL-terminated, or NULL */
    bool takes_models;
    bool scripts_worlds; /* in a preset with settings, each frame needs its own world */

    /* Fills an empty scene, which the caller then commits. */
    alight_status (*build)(const recipe_options *options, random_stream *random,
                           recipe_world *world, alight_error *error);

    /* The shot arrives with random light, sensor, lens and shake, to keep or replace; it needs a
     * pose. `fields` is a JSON object that joins the image's labels, which already have world,
     * height_m, pitch_deg, heading_deg, fov_deg and the light. */
    void (*shoot)(const recipe_options *options, const recipe_world *world, long index,
                  random_stream *random, sim_shot *shot, json_t *fields);
} sim_recipe;

extern const sim_recipe recipe_roofs, recipe_slabs, recipe_terrain, recipe_people, recipe_pads,
    recipe_mixed;

#endif
