/* Places a camera so that it sees a target. */
#ifndef ALIGHT_SIM_TARGETS_AIM_H
#define ALIGHT_SIM_TARGETS_AIM_H

#include "sim/synth/recipe.h"
#include "sim/worlds/world.h"

typedef struct {
    vec3 centre;
    double size_m;
} aim_subject;

typedef struct {
    aim_subject subject;
    double share; /* of the picture's shorter side that the subject's size takes */
    double pitch_deg, roll_deg;
    double heading_deg; /* NAN for any from which the subject is in plain view */
    double off_centre;  /* 0 puts the subject in the middle, 1 anywhere out to the edges */
} aim;

/* Sets the shot's pose for its lens. The user's height and pitch come before the aim's. `land` is
 * NULL in the corridor, whose walls then bound the camera and whose lamps light the shot. */
void aim_shot(const recipe_options *options, const sim_scene *scene, const sim_world *land,
              aim wanted, random_stream *random, sim_shot *shot);

#endif
