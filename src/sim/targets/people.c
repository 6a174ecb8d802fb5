/* The `people` recipe. */
#include "sim/targets/model.h"
#include "sim/targets/orbit.h"
#include "sim/targets/person.h"
#include "sim/targets/stage.h"

static const orbit_grid close_by = {.axes = {{0, 1, 32, NULL},
                                             {POSE_STANDING, 1, 1, NULL},
                                             {10, 25, 4, NULL},
                                             {5, 5, 1, NULL},
                                             {5, 2.5, 3, NULL},
                                             {0, 45, 8, NULL}},
                                    .fov_deg = 60,
                                    .sun_azimuth_deg = 60};

static const orbit_grid portraits = {.axes = {{0, 1, LOOK_CHARACTERS, NULL},
                                              {POSE_STANDING, 1, 3, NULL},
                                              {50, 0, 1, NULL},
                                              {3, 0, 1, NULL},
                                              {4.6, 0, 1, NULL},
                                              {40, 0, 1, NULL}},
                                     .fov_deg = 23,
                                     .sun_azimuth_deg = 0};

static const recipe_preset presets[] = {
    {"varied", "any people in any world: none, one or a group, anywhere in the picture", 1000, 10,
     512, 512, NULL},
    {"orbit", "Lee et al.: 8 characters in 3 poses, each circled 43,200 times in a desert", 1036800,
     43200, 512, 512, &orbit_published},
    {"near", "32 people standing in the desert, from 5 m up and 5 to 10 m away", 3072, 96, 512, 512,
     &close_by},
    {"characters", "a close view of each character in each pose", 24, 1, 512, 512, &portraits},
    {0}};

static alight_status add_models(const recipe_options *options, random_stream *random, int count,
                                double within_m, recipe_world *world, alight_error *error)
{
    g_auto(target_model) model = {0};
    if (model_load(world->scene, model_in_turn(options->models, world->index), CLASS_PERSON, &model,
                   error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    target_spot spot;
    for (int i = 0; i < min_int(count, 3); i++)
        if (stage_find(world->plan, random, within_m, model_reach_m(&model), &spot))
            stage_feature(world->plan, world->scene, model_add(world->scene, &model, spot), 1.75);
    return ALIGHT_OK;
}

static alight_status build(const recipe_options *options, random_stream *random,
                           recipe_world *world, alight_error *error)
{
    static const int crowds[] = {0, 1, 1, 2, 3, 4, 6, 9, 14, 24};
    if (options->preset->settings)
        return orbit_build(options, world, error);
    stage *set = stage_build(options, NULL, random_uniform(random, 3, 8), 3, random, world, error);
    if (!set)
        return ALIGHT_BAD_INPUT;
    const int count = crowds[random_below(random, G_N_ELEMENTS(crowds))];
    const double within_m = sqrt(count) * random_log_uniform(random, 1.5, 7);
    if (options->models)
        return add_models(options, random, count, within_m, world, error);
    stage_populate(set, world->scene, random, count, within_m);
    return ALIGHT_OK;
}

static void shoot(const recipe_options *options, const recipe_world *world, long index,
                  random_stream *random, sim_shot *shot, json_t *fields)
{
    if (options->preset->settings) {
        orbit_shoot(options, world, index, random, shot, fields);
        return;
    }
    const stage *set = world->plan;
    aim wanted = {.subject = {{0, 0, 0.9}, 1.75}, .heading_deg = NAN, .off_centre = 0.9};
    if (set->subject_count)
        wanted.subject = set->subjects[random_below(random, set->subject_count)];
    wanted.share = random_log_uniform(random, 0.04, 0.4);
    wanted.pitch_deg = fmin(random_uniform(random, 15, 115), 90);
    wanted.roll_deg = random_normal(random, 0, 3);
    aim_shot(options, world->scene, set->land, wanted, random, shot);
}

const sim_recipe recipe_people = {
    .name = "people",
    .summary = "people standing, walking, squatting and lying, seen from the air",
    .presets = presets,
    .worlds = stage_worlds,
    .takes_models = true,
    .scripts_worlds = true,
    .build = build,
    .shoot = shoot};
