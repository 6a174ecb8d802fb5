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

typedef struct {
    grain_packet noise;
    plan_packet plan;
    float x_m[LANES], y_m[LANES], pixel_m[LANES];
    land_palette palette;
    uint32_t seed;
} ground_packet;

static inline ground_dab dab_at(const ground_packet *ground, int i)
{
    return (ground_dab){&ground->palette,   ground->x_m[i], ground->y_m[i],
                        ground->pixel_m[i], ground->seed,   {&ground->noise, i}};
}

static inline void add_colour(lanes3 *sum, int i, rgb colour, float weight)
{
    set_lane(sum, i, f3_step(lane(sum, i), f3_from_rgb(colour), weight));
}

/* Adds a colour, given as an expression in the lane `i` and its `dab`, by weight. The expression
 * must not branch, or it is worked out one lane at a time. */
#define ADD_COVER(ground, weight, sum, colour)                                                     \
    do {                                                                                           \
        if (any_positive(weight))                                                                  \
            EACH_LANE                                                                              \
            {                                                                                      \
                const ground_dab dab = dab_at(ground, i);                                          \
                add_colour(sum, i, colour, (weight)[i]);                                           \
            }                                                                                      \
    } while (0)

land_palette palette_draw(random_stream *random, double least_dry, double most_dry);

/* Mostly within 0.7 to 1.3: the mottle that any material has, at these strengths. */
static inline float mottle(const grain *noise, float metres, float decimetres, float centimetres)
{
    return max_float(1 + metres * band(noise, 1, AT_16M, AT_2M) +
                         decimetres * band(noise, 2, AT_1M, AT_12CM) +
                         centimetres * band(noise, 1, AT_6CM, AT_8MM),
                     0.25F);
}

/* Each cover adds its colour to a sum, by weights that are not negative. */

/* Blades, leaves or twigs lying every way, which multiply a brightness. */
void strokes(const ground_packet *ground, float length_m, float width_m, float brightness[LANES]);

void cover_lawn(const ground_packet *ground, const float drier[LANES], const float weight[LANES],
                lanes3 *sum);
void cover_meadow(const ground_packet *ground, const float drier[LANES], const float weight[LANES],
                  lanes3 *sum);
void cover_rough(const ground_packet *ground, const float weight[LANES],
                 lanes3 *sum); /* a green meadow */
void cover_soil(const ground_packet *ground, const float weight[LANES], lanes3 *sum);
void cover_dirt(const ground_packet *ground, const float weight[LANES], lanes3 *sum); /* trodden */
void cover_gravel(const ground_packet *ground, const float weight[LANES], lanes3 *sum);
void cover_rock(const ground_packet *ground, const float z_m[LANES], const float weight[LANES],
                lanes3 *sum);

void cover_forest_floor(const ground_packet *ground, const float weight[LANES], lanes3 *sum);
/* Trees too far away to be built. */
void cover_canopy(const ground_packet *ground, const float weight[LANES], lanes3 *sum);

typedef enum { CROP_PASTURE, CROP_PLOUGH, CROP_ROWS, CROP_CEREAL, CROP_STUBBLE, CROP_ORCHARD } crop;

crop field_crop(const land_parcel *field);
void cover_field(const ground_packet *ground, const land_parcel *field, const float weight[LANES],
                 lanes3 *sum);
void cover_bed(const ground_packet *ground, const float across_m[LANES], uint32_t bits,
               const float weight[LANES], lanes3 *sum);

/* Colours are laid from the top down, so that what is hidden is never worked out. */
typedef struct {
    lanes3 colour;
    float bare[LANES]; /* the share of the pixel still to paint */
} glaze;

/* Claims a share of what is bare, and returns its weight in the pixel. */
static inline float glaze_take(glaze *paint, int i, float share)
{
    const float weight = paint->bare[i] * share;
    paint->bare[i] -= weight;
    return weight;
}

/* Both paint the lanes where `here` is 1. */
void lay_roads(const ground_packet *ground, const land_layout *layout, const land_block *block,
               const float here[LANES], glaze *paint);
void lay_plot(const ground_packet *ground, const plot *shape, const float here[LANES],
              glaze *paint);

#endif
