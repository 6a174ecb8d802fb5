/* A wide, dim corridor that runs north, with its floor at z = 0. */
#ifndef ALIGHT_SIM_TARGETS_CORRIDOR_H
#define ALIGHT_SIM_TARGETS_CORRIDOR_H

#include "sim/render/shot.h"
#include "sim/scene/scene.h"

/* Whatever its width, nothing stands inside this box about the origin. */
#define CORRIDOR_FREE_X_M 3.0
#define CORRIDOR_FREE_Y_M 14.0
#define CORRIDOR_FREE_Z_M 4.4

void corridor_build(sim_scene *scene, random_stream *random);

/* Replaces a shot's daylight with the corridor's, and darkens its exposure. */
void corridor_light(sim_shot *shot);

#endif
