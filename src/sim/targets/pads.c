/* The `pads` recipe. */
#include "sim/targets/decoy.h"
#include "sim/targets/flag.h"
#include "sim/targets/mission.h"
#include "sim/targets/model.h"
#include "sim/targets/pad.h"
#include "sim/targets/stage.h"

static const mission_set training = MISSION_TRAINING, flag_test = MISSION_FLAG_TEST,
                         pad_test = MISSION_PAD_TEST;

static const recipe_preset presets[] = {
    {"varied", "pads, flags and look-alikes of every kind, outdoors and in", 1000, 10, 640, 480,
     NULL},
    {"corridor", "Cabrera-Ponce et al.: 9,000 views of the flag and 5,000 of the platform", 14000,
     28, 320, 240, &training},
    {"flag-test", "their test of the flag: 333 rotated, 333 scaled, 333 in changed light", 999, 9,
     320, 240, &flag_test},
    {"pad-test", "the same test of the platform", 999, 9, 320, 240, &pad_test},
    {0}};

static void add_flag(stage *set, sim_scene *scene, random_stream *random, double within_m)
{
    const flag_design design =
        (flag_design)max_int(random_below(random, FLAG_DESIGNS + 2) - 2, FLAG_TRICOLOUR);
    flag_look flag = flag_random(random, design);
    if (!set->land) {
        flag.pole_m = fmin(flag.pole_m, 3.5);
        flag.wind *= 0.8;
    }
    target_spot spot;
    if (stage_find(set, random, within_m, set->land ? 0.6 * flag.fly_m : flag.fly_m, &spot)) {
        stage_feature(set, scene, flag_add(scene, &flag, spot), flag.fly_m);
        stage_favour(set, 3);
    }
}

/* The pad is at the origin, where a flight finds it. One world in eight has none. */
static alight_status build(const recipe_options *options, random_stream *random,
                           recipe_world *world, alight_error *error)
{
    if (options->preset->settings)
        return mission_build(options, random, world, error);
    const bool indoors =
        options->world ? g_str_equal(options->world, "corridor") : random_chance(random, 0.15);
    static const pad_kind kinds[] = {PAD_PLATFORM, PAD_PRINTED, PAD_PRINTED, PAD_ORANGE, PAD_ORANGE,
                                     PAD_BLUE,     PAD_PAINTED, PAD_PAINTED, PAD_PAINTED};
    const pad_look pad =
        pad_random(random, kinds[random_below(random, (int)G_N_ELEMENTS(kinds) - 3 * indoors)]);
    g_auto(target_model) model = {0};
    if (options->models && model_load(world->scene, model_in_turn(options->models, world->index),
                                      CLASS_PAD, &model, error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    const double reach_m = model.mesh ? model_reach_m(&model) : pad_reach_m(&pad);
    const double clearing_m = reach_m + random_uniform(random, 2, 6);
    stage *set =
        stage_build(options, indoors ? "corridor" : NULL, clearing_m, 1, random, world, error);
    if (!set)
        return ALIGHT_BAD_INPUT;

    sim_scene *scene = world->scene;
    target_spot spot = {.turn_rad = random_uniform(random, 0, 2 * M_PI)};
    if (world->index % 8 != 7) {
        stage_take(set, spot, reach_m);
        const int object = model.mesh ? model_add(scene, &model, spot) : pad_add(scene, &pad, spot);
        stage_feature(set, scene, object, model.mesh ? M_SQRT2 * reach_m : pad.size_m);
        stage_favour(set, 5);
    }
    if (random_chance(random, 0.7))
        add_flag(set, scene, random, clearing_m + 2);
    for (int left = random_below(random, 4); left > 0; left--)
        if (stage_find(set, random, clearing_m + 3, DECOY_REACH_M, &spot))
            stage_feature(
                set, scene,
                decoy_add(scene, (decoy_kind)random_below(random, DECOY_KINDS), random, spot), 1);
    const int targets = set->subject_count;
    stage_populate(set, scene, random, random_below(random, 6) - 2, clearing_m + 4);
    set->subject_count = targets; /* bystanders are seen only by chance */
    return ALIGHT_OK;
}

static void shoot(const recipe_options *options, const recipe_world *world, long index,
                  random_stream *random, sim_shot *shot, json_t *fields)
{
    if (options->preset->settings) {
        mission_shoot(options, world, index, random, shot, fields);
        return;
    }
    const stage *set = world->plan;
    aim wanted = {.subject = {.size_m = 1}, .heading_deg = NAN, .off_centre = 0.8};
    if (set->subject_count)
        wanted.subject = set->subjects[random_below(random, set->subject_count)];
    const vec3 centre = wanted.subject.centre;
    const bool raised = centre.z > scene_ground_m(world->scene, centre.x, centre.y) + 0.7;
    wanted.share = random_log_uniform(random, 0.06, raised ? 0.6 : 1.2);
    wanted.pitch_deg =
        raised ? random_uniform(random, 0, 55) : fmin(random_uniform(random, 25, 125), 90);
    wanted.roll_deg = random_normal(random, 0, 4);
    aim_shot(options, world->scene, set->land, wanted, random, shot);
}

const sim_recipe recipe_pads = {.name = "pads",
                                .summary = "H pads, flags on poles, and things that look like them",
                                .presets = presets,
                                .worlds = stage_worlds,
                                .takes_models = true,
                                .scripts_worlds = true,
                                .build = build,
                                .shoot = shoot};
