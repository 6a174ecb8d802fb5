/* Everyday things that look like a person or a flag from above, and those that people have with
 * them. None gets a box. */
#ifndef ALIGHT_SIM_TARGETS_THINGS_H
#define ALIGHT_SIM_TARGETS_THINGS_H

#include "sim/targets/skeleton.h"
#include "sim/targets/spot.h"

typedef enum {
    THING_BIN,
    THING_POST,
    THING_BOLLARD,
    THING_CONE,
    THING_BAGS,
    THING_STONES,
    THING_SHRUB,
    THING_LOG,
    THING_BOXES,
    THING_CHAIR,
    THING_BICYCLE,
    THING_TOWEL, /* this and those after it are striped */
    THING_BARRIER,
    THING_PARASOL,
    THING_KINDS
} thing_kind;

double thing_reach_m(thing_kind kind);
void thing_add(sim_scene *scene, thing_kind kind, random_stream *random, target_spot spot);

/* The chair or the bicycle that a pose needs, and by chance a load or a towel. */
void thing_add_belongings(sim_scene *scene, const person_look *look, person_pose pose,
                          random_stream *random, target_spot spot);

#endif
