/* The colours of the ground: what grows on it (covers.c), is farmed (crops.c) or laid (paving.c).
 */
#ifndef ALIGHT_SIM_WORLDS_COVERS_H
#define ALIGHT_SIM_WORLDS_COVERS_H

#include "sim/scene/colour.h"
#include "sim/worlds/brush.h"
#include "sim/worlds/layout.h"
#include "sim/worlds/plots.h"

/* A world's climate, season and geology. */
typedef struct {
    rgb lush, dry, soil, sand, rock, asphalt;
    float dryness; /* 0 is green all over, 1 parched */
} land_palette;

/* One pixel of ground. */
typedef struct {
    const land_palette *palette;
    float x_m, y_m, pixel_m;
    uint32_t seed;
    grain noise;
} ground_dab;

land_palette palette_draw(random_stream *random, double least_dry, double most_dry);

/* Mostly within 0.7 to 1.3: the mottle that any material has, at these strengths. */
static inline float mottle(const grain *noise, float metres, float decimetres, float centimetres)
{
    return max_float(1 + metres * band(noise, 1, AT_16M, AT_2M) +
                         decimetres * band(noise, 2, AT_1M, AT_12CM) +
                         centimetres * band(noise, 1, AT_6CM, AT_8MM),
                     0.25F);
}

/* Blades, leaves or twigs lying every way, as a factor on brightness. */
float strokes(const ground_dab *dab, float length_m, float width_m);

rgb cover_lawn(const ground_dab *dab, float drier);
rgb cover_meadow(const ground_dab *dab, float drier);
rgb cover_soil(const ground_dab *dab);
rgb cover_dirt(const ground_dab *dab); /* trodden bare */
rgb cover_gravel(const ground_dab *dab);
rgb cover_rock(const ground_dab *dab, float z_m);

rgb cover_forest_floor(const ground_dab *dab);
rgb cover_canopy(const ground_dab *dab); /* trees too far away to be built */

typedef enum { CROP_PASTURE, CROP_PLOUGH, CROP_ROWS, CROP_CEREAL, CROP_STUBBLE, CROP_ORCHARD } crop;

crop field_crop(const land_parcel *field);
rgb cover_field(const ground_dab *dab, const land_parcel *field, plan_point point);
rgb cover_bed(const ground_dab *dab, float across_m, uint32_t bits);

/* Both return the share of the pixel that they cover, and set the colour if there is any. */
float cover_road(const ground_dab *dab, const road_spot *road, rgb *colour);
float cover_plot(const ground_dab *dab, const plot *shape, rgb *colour);

#endif
