/* Things that a careless detector takes for a pad or a flag. They are clutter, and get no box. */
#ifndef ALIGHT_SIM_TARGETS_DECOY_H
#define ALIGHT_SIM_TARGETS_DECOY_H

#include "base/random.h"
#include "sim/targets/spot.h"

typedef enum {
    DECOY_LETTER, /* a pad's colours and ring, around another letter */
    DECOY_DISC,
    DECOY_MANHOLE,
    DECOY_TARPAULIN,
    DECOY_SURVEY_MARK,
    DECOY_POSTER,
    DECOY_BULLSEYE,
    DECOY_SIGN, /* on a pole */
    DECOY_KINDS
} decoy_kind;

#define DECOY_REACH_M 1.2 /* none reaches farther from its spot */

/* Returns the object, whose label has a centre. */
int decoy_add(sim_scene *scene, decoy_kind kind, random_stream *random, target_spot spot);

#endif
