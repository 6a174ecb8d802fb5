/* What a surface looks like: a stack of layers. Every field's zero is a sensible default, so
 * (sim_material){.layers = {{.tint = red}}} is red paint. Both sides of a triangle look alike. */
#ifndef ALIGHT_SIM_SCENE_MATERIAL_H
#define ALIGHT_SIM_SCENE_MATERIAL_H

#include "base/vec.h"
#include "sim/scene/texture.h"

enum { MATERIAL_MAX_LAYERS = 12 };

typedef enum {
    MAP_UV,   /* the vertices' u and v, which the shapes in mesh.h give in metres */
    MAP_WORLD /* east and north: seen from above */
} texture_mapping;

/* Where an image lies: its corner is at origin_m, and it repeats. */
typedef struct {
    texture_mapping mapping;
    double size_m;   /* of one repeat along u; 0 is 1 */
    double size_v_m; /* along v; 0 is size_m */
    vec2 origin_m;
    double turn_rad;          /* anticlockwise */
    float turn_cos, turn_sin; /* set by scene_material() */
} texture_place;

/* A layer covers smoothstep(low, high, value) of what is under it, where value is the sum of the
 * terms below. low may exceed high. If they are equal there is no mask. */
typedef struct {
    double low, high;
    const sim_texture
        *map;            /* adds one channel, 0 to 1; layers that share map and place are cheap */
    int channel;         /* 0 to 3: red, green, blue, alpha */
    texture_place place; /* its mapping is also that of the noise */
    double noise;        /* adds this times four octaves of noise, mostly within -0.5 to 0.5 */
    double noise_size_m;
    uint32_t noise_seed;
    double relief; /* adds this times the layer's own alpha less 0.5: ragged edges, decals */
    double steep;  /* adds this times the sine of the slope: rock on hillsides */
    double height; /* adds this times z in metres: shores, snow */
} layer_mask;

typedef enum {
    BLEND_OVER,
    BLEND_DETAIL /* multiplies what is under it by the image over the image's mean, and by tint */
} layer_blend;

/* A layer with neither image nor tint ends the stack. Each image costs about a tenth of a plain
 * frame where it shows, or twice that untiled; layers that are masked out or covered cost little.
 */
typedef struct {
    const sim_texture *image; /* NULL for plain tint */
    rgb tint;                 /* multiplies the image; all 0 is white */
    texture_place place;
    bool untile;   /* shifts patches of the image at random: for ground, not for bricks */
    double bump_m; /* the height of alpha 1 over alpha 0 */
    layer_blend blend;
    double opacity; /* 0 is 1 */
    layer_mask mask;
} material_layer;

/* Instead of layers, a function may paint the samples: see render/paint.h. */
typedef struct paint_spots paint_spots;
typedef struct paint_coats paint_coats;
typedef void material_painter(const paint_spots *spots, const void *context, paint_coats *coats);

typedef struct {
    material_painter *paint; /* replaces the layers and the gloss */
    const void *paint_context;
    material_layer layers[MATERIAL_MAX_LAYERS]; /* bottom first; vertex colours multiply them all */
    double gloss;        /* 0 matt; 0.3 tiles, 0.6 sheet metal, 0.85 car paint, 0.95 water, glass */
    double metal;        /* 0 to 1: reflects in its own colour */
    double translucency; /* the share of sunlight that shows on the far side: leaves, cloth */
    rgb emission;        /* 1 is as bright as white paper in full sun */
    bool cutout; /* a hole where the first layer's alpha, under MAP_UV, is below 0.5; slow */
} sim_material;

#endif
