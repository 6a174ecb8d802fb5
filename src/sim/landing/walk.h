/* The person who walks in under a descending vehicle. */
#ifndef ALIGHT_SIM_LANDING_WALK_H
#define ALIGHT_SIM_LANDING_WALK_H

#include "sim/landing/landing.h"

/* Makes them the world's first person, before its scene is committed. The scene owns the walk. */
void walk_add(landing_world *world, random_stream random);

#endif
