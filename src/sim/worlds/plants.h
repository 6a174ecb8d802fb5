/* Trees, bushes and hedges, leaf by leaf. */
#ifndef ALIGHT_SIM_WORLDS_PLANTS_H
#define ALIGHT_SIM_WORLDS_PLANTS_H

#include "sim/worlds/builder.h"

#define HEDGE_PIECE_M 3.0

/* A plant of its kind's usual size, standing at the origin. */
void plant_shape(sim_mesh *mesh, plant_kind kind, detail_level detail, int leaf_material,
                 random_stream *random);

/* Plants one of this height, unless its crown would reach the clearing. */
void plant_add(world_builder *builder, plant_kind kind, vec2 at_m, double height_m,
               random_stream *random);

/* A tree of a kind that suits the climate, with shade under it, if there is room for it. */
void plant_lone_tree(world_builder *builder, vec2 at_m, double height_m, random_stream *random);

void plant_hedge(world_builder *builder, vec2 from_m, vec2 to_m, double height_m,
                 random_stream *random);

#endif
