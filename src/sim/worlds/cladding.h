/* What roofs, walls and boards are covered with, weathered. u runs level and v up, in metres. */
#ifndef ALIGHT_SIM_WORLDS_CLADDING_H
#define ALIGHT_SIM_WORLDS_CLADDING_H

#include "sim/worlds/world.h"

#define WALL_BAY_M 3.0F /* each has a window */
#define STOREY_M 2.9F

typedef struct {
    cladding kind;
    rgb colour;
    float age;   /* 0 new, 1 stained, rusty and mossy */
    float scale; /* of its tiles or boards, against the usual */
    uint32_t seed;
    bool has_windows;
    const sim_texture *photo; /* replaces the rest, if there is one */
} surface_finish;

const char *cladding_name(cladding kind);

surface_finish finish_draw(random_stream *random, cladding kind);
int finish_material(sim_scene *scene, surface_finish finish);

#endif
