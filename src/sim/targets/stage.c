#include "sim/targets/stage.h"

#include "sim/targets/corridor.h"
#include "sim/targets/person.h"

const char *const stage_worlds[] = {"corridor", "park",  "desert",     "farmland", "village",
                                    "town",     "urban", "semi-urban", "rural",    "forest",
                                    "hills",    "water", NULL};

stage *stage_build(const recipe_options *options, const char *name, double clearing_m,
                   double nearest_m, random_stream *random, recipe_world *world,
                   alight_error *error)
{
    stage *set = world->plan = g_new0(stage, 1);
    const char *any = stage_worlds[1 + random_below(random, G_N_ELEMENTS(stage_worlds) - 2)];
    name = options->world ? options->world : name ? name : any;
    random_stream own = random_fork(random, 0);
    if (g_str_equal(name, "corridor")) {
        corridor_build(world->scene, &own);
        return set;
    }
    world_options land = world_defaults(name);
    land.clearing_m = clearing_m;
    land.nearest_m = nearest_m;
    land.paved_clearing = random_chance(random, 0.4);
    land.photos = options->photos;
    land.photo_count = options->photo_count;
    set->land = world_build(world->scene, &land, &own, error);
    return set->land ? set : NULL;
}

void stage_take(stage *set, target_spot spot, double reach_m)
{
    g_assert(set->taken_count < STAGE_MAX_PLACES);
    set->taken[set->taken_count].centre_m = (vec2){spot.x_m, spot.y_m};
    set->taken[set->taken_count++].reach_m = reach_m;
}

static bool is_free(const stage *set, vec2 at, double reach_m)
{
    for (int i = 0; i < set->taken_count; i++)
        if (vec2_distance(at, set->taken[i].centre_m) < reach_m + set->taken[i].reach_m)
            return false;
    if (set->land)
        return world_is_open(set->land, at, reach_m, 15);
    return fabs(at.x) + reach_m < CORRIDOR_FREE_X_M && fabs(at.y) + reach_m < CORRIDOR_FREE_Y_M;
}

/* A power of 1 crowds the middle, and 0.5 is even. */
static bool find(stage *set, random_stream *random, vec2 around_m, double within_m, double power,
                 double reach_m, target_spot *spot)
{
    for (int tries = 0; tries < 60; tries++) {
        const double out_m = within_m * pow(random_uniform(random, 0, 1), power),
                     way_rad = random_uniform(random, 0, 2 * M_PI);
        *spot = (target_spot){around_m.x + out_m * cos(way_rad), around_m.y + out_m * sin(way_rad),
                              random_uniform(random, 0, 2 * M_PI)};
        if (is_free(set, (vec2){spot->x_m, spot->y_m}, reach_m)) {
            stage_take(set, *spot, reach_m);
            return true;
        }
    }
    return false;
}

bool stage_find(stage *set, random_stream *random, double within_m, double reach_m,
                target_spot *spot)
{
    return find(set, random, (vec2){0, 0}, within_m, 1, reach_m, spot);
}

bool stage_scatter(stage *set, random_stream *random, vec2 around_m, double within_m,
                   double reach_m, target_spot *spot)
{
    return find(set, random, around_m, within_m, 0.5, reach_m, spot);
}

void stage_feature(stage *set, const sim_scene *scene, int object, double size_m)
{
    g_assert(set->subject_count < STAGE_MAX_PLACES);
    set->subjects[set->subject_count++] = (aim_subject){scene_label(scene, object)->centre, size_m};
}

void stage_favour(stage *set, int times)
{
    g_assert(set->subject_count + times <= STAGE_MAX_PLACES);
    for (; times > 1; times--, set->subject_count++)
        set->subjects[set->subject_count] = set->subjects[set->subject_count - 1];
}

void stage_populate(stage *set, sim_scene *scene, random_stream *random, int count, double within_m)
{
    for (int i = 0; i < count; i++) {
        const person_look look = look_random(random);
        const person_pose pose = pose_random(random);
        target_spot spot;
        if (stage_find(set, random, within_m, pose.kind == POSE_PRONE ? 1.25 : 0.45, &spot))
            stage_feature(set, scene, person_add(scene, &look, pose, spot), look.height_m);
    }
}
