#include "sim/targets/mission.h"

#include "sim/targets/flag.h"
#include "sim/targets/model.h"
#include "sim/targets/pad.h"
#include "sim/targets/stage.h"

enum { SUBJECT_FLAG, SUBJECT_PAD };
enum { ROTATED, SCALED, RELIT, CHANGES };
enum { PER_CHANGE = 333 };

alight_status mission_build(const recipe_options *options, random_stream *random,
                            recipe_world *world, alight_error *error)
{
    /* Under one seed, no test set may share a corridor with the training set. */
    random_stream own = random_fork(random, *(const mission_set *)options->preset->settings);
    stage *set = stage_build(options, "corridor", 8, 1, &own, world, error);
    if (!set)
        return ALIGHT_BAD_INPUT;
    flag_look flag = flag_random(&own, FLAG_TRICOLOUR);
    flag.hoist_m = 0.6;
    flag.fly_m = 1.05;
    flag.pole_m = 2.1;
    flag.wind = random_uniform(&own, 0.6, 1);
    const target_spot pole = {-1.3, 0, random_uniform(&own, -0.3, 0.3)};
    stage_feature(set, world->scene, flag_add(world->scene, &flag, pole), flag.fly_m);

    const target_spot beside = {1.2, 0, random_uniform(&own, -0.1, 0.1)};
    if (!options->models) {
        const double wear = random_uniform(&own, 0, 0.3);
        const pad_look pad = {PAD_PLATFORM, 1, wear, random_bits(&own)};
        stage_feature(set, world->scene, pad_add(world->scene, &pad, beside), pad.size_m);
        return ALIGHT_OK;
    }
    g_auto(target_model) model = {0};
    if (model_load(world->scene, model_in_turn(options->models, world->index), CLASS_PAD, &model,
                   error) != ALIGHT_OK)
        return ALIGHT_BAD_INPUT;
    stage_feature(set, world->scene, model_add(world->scene, &model, beside),
                  M_SQRT2 * model_reach_m(&model));
    return ALIGHT_OK;
}

/* Any view that the mission meets. */
static void vary_freely(int subject, random_stream *random, aim *wanted, sim_shot *shot)
{
    const bool flag = subject == SUBJECT_FLAG;
    wanted->share = random_log_uniform(random, flag ? 0.1 : 0.2, 0.95);
    wanted->pitch_deg =
        flag ? random_uniform(random, -8, 25) : fmin(random_uniform(random, 35, 120), 90);
    wanted->heading_deg = flag ? random_normal(random, 0, 18) : random_uniform(random, 0, 360);
    wanted->roll_deg = random_normal(random, 0, flag ? 18 : 4);
    wanted->off_centre = 0.75;
    shot->sensor.exposure_ev += random_uniform(random, -2, 1);
}

/* One thing changes from a plain view, in 333 even steps. */
static void vary_one(int subject, long index, aim *wanted, sim_shot *shot, json_t *fields)
{
    static const char *const names[CHANGES] = {"rotated", "scaled", "light"};
    const bool flag = subject == SUBJECT_FLAG;
    const long change = index / PER_CHANGE % CHANGES;
    /* 100 and 333 share no factor, so every step comes once and each corridor gets a wide range. */
    const double step = (double)(index * 100 % PER_CHANGE), share = step / (PER_CHANGE - 1);
    const uint32_t noise_seed = shot->sensor.noise_seed;
    shot->sensor = sensor_clean();
    shot->sensor.noise_seed = noise_seed;
    wanted->share = 0.45;
    wanted->pitch_deg = flag ? 0 : 90;
    wanted->off_centre = 0.25;
    double amount;
    if (change == ROTATED) {
        amount = wanted->roll_deg = flag ? 90 * share - 45 : 360 * step / PER_CHANGE - 180;
    } else if (change == SCALED) {
        const double smallest = flag ? 0.3 : 0.6;
        amount = smallest * pow(1.6 / smallest, share);
        wanted->share *= amount;
    } else {
        amount = 5 * share - 3;
        shot->sensor.exposure_ev += amount;
        shot->sensor.noise *= exp2(-amount / 2);
    }
    json_object_set_new(fields, "change", json_string(names[change]));
    json_object_set_new(fields, "change_by", json_real(amount));
}

void mission_shoot(const recipe_options *options, const recipe_world *world, long index,
                   random_stream *random, sim_shot *shot, json_t *fields)
{
    const mission_set which = *(const mission_set *)options->preset->settings;
    const stage *set = world->plan;
    const bool flag = which == MISSION_TRAINING ? index % 14 < 9 : which == MISSION_FLAG_TEST;
    const int subject = flag ? SUBJECT_FLAG : SUBJECT_PAD;
    aim wanted = {.subject = set->subjects[subject]};
    shot->camera = alight_camera_from_fov(options->width_px, options->height_px,
                                          recipe_pick(random, options->fov_deg, 70));
    if (which == MISSION_TRAINING)
        vary_freely(subject, random, &wanted, shot);
    else
        vary_one(subject, index, &wanted, shot, fields);
    aim_shot(options, world->scene, set->land, wanted, random, shot);
    json_object_set_new(fields, "target", json_string(flag ? "flag" : "pad"));
}
