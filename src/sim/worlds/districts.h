/* What stands in a block: lots (town.c), fields and wild land (country.c), roads (streets.c). */
#ifndef ALIGHT_SIM_WORLDS_DISTRICTS_H
#define ALIGHT_SIM_WORLDS_DISTRICTS_H

#include "sim/worlds/builder.h"

void district_settle(world_builder *builder, const land_block *block, random_stream *random);
void district_park(world_builder *builder, const land_block *block, random_stream *random);
void district_farm(world_builder *builder, const land_block *block, random_stream *random);
void district_wild(world_builder *builder, const land_block *block, random_stream *random);

/* Cars and lamps on the roads along the block's two low edges. */
void district_streets(world_builder *builder, const land_block *block, random_stream *random);

static inline vec2 district_point(const world_builder *builder, double u_m, double v_m)
{
    return layout_to_world(&builder->world->land.layout, (plan_point){{(float)u_m, (float)v_m}});
}

/* A point at these distances across and along the grid lines of an axis. */
static inline vec2 district_beside(const world_builder *builder, int axis, double across_m,
                                   double along_m)
{
    return axis ? district_point(builder, along_m, across_m)
                : district_point(builder, across_m, along_m);
}

static inline vec2 district_anywhere(const world_builder *builder, const float low[2],
                                     const float high[2], random_stream *random)
{
    const double u_m = random_uniform(random, low[0], high[0]);
    return district_point(builder, u_m, random_uniform(random, low[1], high[1]));
}

/* On the ground, with x along the first axis. */
static inline rigid district_frame(const world_builder *builder, double u_m, double v_m)
{
    const plan_point point = {{(float)u_m, (float)v_m}};
    return builder_stand(builder, district_point(builder, u_m, v_m),
                         layout_heading_rad(&builder->world->land.layout, point));
}

#endif
