/* Flags on poles. Only the cloth is labelled; the pole is clutter. */
#ifndef ALIGHT_SIM_TARGETS_FLAG_H
#define ALIGHT_SIM_TARGETS_FLAG_H

#include "base/random.h"
#include "sim/targets/spot.h"

typedef enum {
    FLAG_TRICOLOUR, /* green, white and red, with an emblem in the middle */
    FLAG_UPRIGHT_BANDS,
    FLAG_LEVEL_BANDS,
    FLAG_CROSS,
    FLAG_DISC,
    FLAG_CANTON,
    FLAG_CHEQUERED,
    FLAG_PLAIN,
    FLAG_INVENTED /* any bands, shapes and stars in any colours */
} flag_design;

enum { FLAG_DESIGNS = FLAG_INVENTED }; /* that are not invented */

typedef struct {
    flag_design design;
    double hoist_m, fly_m; /* the cloth's height and length */
    double pole_m;
    double wind;   /* 0 hangs in folds, 1 flies straight out */
    double time_s; /* moves the waves */
    uint64_t seed;
} flag_look;

flag_look flag_random(random_stream *random, flag_design design);

/* It flies toward the spot's x. Returns the cloth's object, whose label has its middle. */
int flag_add(sim_scene *scene, const flag_look *look, target_spot spot);

#endif
