/* A world with room for targets around its origin, and who stands where in it. */
#ifndef ALIGHT_SIM_TARGETS_STAGE_H
#define ALIGHT_SIM_TARGETS_STAGE_H

#include "sim/targets/aim.h"
#include "sim/targets/spot.h"

enum { STAGE_MAX_PLACES = 384 };

typedef struct {
    const sim_world *land; /* NULL in the corridor */
    int taken_count, subject_count;
    struct {
        vec2 centre_m;
        double reach_m;
    } taken[STAGE_MAX_PLACES];
    aim_subject subjects[STAGE_MAX_PLACES]; /* what the camera may aim at */
} stage;

/* The corridor, and every outdoor world. */
extern const char *const stage_worlds[];

/* Builds the user's world, or else the named one, or else any outdoor one, and makes the stage the
 * world's plan. clearing_m is level and open; nearest_m is how close the camera comes. */
stage *stage_build(const recipe_options *options, const char *name, double clearing_m,
                   double nearest_m, random_stream *random, recipe_world *world,
                   alight_error *error);

/* Takes a disc of ground. */
void stage_take(stage *set, target_spot spot, double reach_m);

/* Finds and takes a free one within within_m of the origin, facing any way. */
bool stage_find(stage *set, random_stream *random, double within_m, double reach_m,
                target_spot *spot);

/* The same around any point, and as likely anywhere in that disc. */
bool stage_scatter(stage *set, random_stream *random, vec2 around_m, double within_m,
                   double reach_m, target_spot *spot);

/* Offers an object, whose label has a centre, to the camera. */
void stage_feature(stage *set, const sim_scene *scene, int object, double size_m);

/* Makes the last one this many times as likely. */
void stage_favour(stage *set, int times);

/* Adds and features up to `count` random people. */
void stage_populate(stage *set, sim_scene *scene, random_stream *random, int count,
                    double within_m);

#endif
