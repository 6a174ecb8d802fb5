/* Cars (cars.c) and the small things that stand about (props.c). */
#ifndef ALIGHT_SIM_WORLDS_PROPS_H
#define ALIGHT_SIM_WORLDS_PROPS_H

#include "sim/worlds/builder.h"

/* A hatchback, saloon, estate or van, heading along x. */
void car_shape(sim_mesh *mesh, int kind, int paint_material, int glass_material);
void car_add(world_builder *builder, vec2 at_m, double heading_rad, random_stream *random);

/* A box of these half sizes, standing at the pen's x and y on z. */
void prop_box(sim_mesh *mesh, vec3 foot, double half_x_m, double half_y_m, double height_m);

void prop_fence(world_builder *builder, vec2 from_m, vec2 to_m, double height_m, rgb colour);
void prop_rock(world_builder *builder, vec2 at_m, double radius_m, random_stream *random);
void prop_lamp_post(world_builder *builder, vec2 at_m, double arm_rad);
void prop_bale(world_builder *builder, vec2 at_m, double turn_rad);
void prop_pool(world_builder *builder, rigid frame, random_stream *random); /* within 4.5 m */
void prop_court(world_builder *builder, rigid frame, random_stream *random);

/* A table and parasol, a trampoline, a barrel, bins or a stack of wood, if there is room. */
void prop_yard_thing(world_builder *builder, vec2 at_m, random_stream *random);

#endif
