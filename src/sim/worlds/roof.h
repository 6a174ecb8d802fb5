/* Walls and a roof on them. Each roof face is an object of its own, of the class `surface`. */
#ifndef ALIGHT_SIM_WORLDS_ROOF_H
#define ALIGHT_SIM_WORLDS_ROOF_H

#include "sim/worlds/builder.h"

typedef enum { ROOF_FLAT, ROOF_SHED, ROOF_GABLE, ROOF_HIP, ROOF_CONE } roof_shape;

/* The frame is on the ground in the middle, with x along the ridge. */
typedef struct {
    rigid frame;
    roof_shape shape;
    double half_length_m, half_width_m; /* a cone's walls are round, of the half width */
    double eaves_m, overhang_m, slope_deg;
    bool is_wing; /* its end at -x is inside another roof, and is never hipped */
    bool is_open; /* on posts */
    cladding covering;
    int roof_material, wall_material;
    rgb roof_tint, wall_tint, trim;
} roofed_block;

void roof_build(world_builder *builder, const roofed_block *block, random_stream *random);

/* The roof's height over a point of the block's frame. */
double roof_height_m(const roofed_block *block, double x_m, double y_m);
double roof_top_m(const roofed_block *block);

/* Chimneys, vents, skylights and panels; on a flat roof, stair heads, tanks and fans. */
void roof_furnish(world_builder *builder, const roofed_block *block, random_stream *random);

#endif
