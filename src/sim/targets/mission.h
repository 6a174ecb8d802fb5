/* The data sets of Cabrera-Ponce and Martinez-Carranza (2020): a tricolour on a pole in a dim
 * corridor, and a platform to the right of it for a drone that flies north. */
#ifndef ALIGHT_SIM_TARGETS_MISSION_H
#define ALIGHT_SIM_TARGETS_MISSION_H

#include "sim/synth/recipe.h"

typedef enum { MISSION_TRAINING, MISSION_FLAG_TEST, MISSION_PAD_TEST } mission_set;

/* recipe_pads' two steps, for a preset whose settings are a mission_set. */
alight_status mission_build(const recipe_options *options, random_stream *random,
                            recipe_world *world, alight_error *error);
void mission_shoot(const recipe_options *options, const recipe_world *world, long index,
                   random_stream *random, sim_shot *shot, json_t *fields);

#endif
