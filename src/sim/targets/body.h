/* The parts of a clothed body, around a skeleton. Skin and clothes are one surface with a colour at
 * each vertex, so a person costs no texture. */
#ifndef ALIGHT_SIM_TARGETS_BODY_H
#define ALIGHT_SIM_TARGETS_BODY_H

#include "sim/targets/curve.h"
#include "sim/targets/skeleton.h"

typedef struct {
    sim_mesh *mesh;
    const person_look *look;
    const skeleton *bones;
} body;

void body_add_trunk(const body *figure); /* with the neck, a hood and a backpack */
void body_add_limbs(const body *figure); /* with hands, shoes and a skirt */
void body_add_head(const body *figure);  /* with hair and a hat */

/* A piece of cloth, ready to be sampled. */
typedef struct {
    rgb colour, second;
    cloth_pattern pattern;
    uint32_t seed;
} fabric;

typedef struct {
    rgb colour;
    double fold; /* -1 in a crease to 1 on a ridge */
} fabric_point;

fabric fabric_cut(cloth from, uint32_t seed);

/* On a tube of about this radius. `creased` is 0 where cloth hangs free and 1 at a bent joint. */
fabric_point fabric_at(const fabric *piece, double angle_rad, double radius_m, double along_m,
                       double creased);

#endif
