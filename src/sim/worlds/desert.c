/* The desert is shot a million times for one sweep, so it is made of images, which shade several
 * times faster than a painter. */
#include "sim/worlds/land.h"

enum { SIDE = 512 };

static float tiling_noise(float u, float v, uint32_t cells, int octaves, float gain, uint32_t seed)
{
    return noise_fractal(u * (float)cells, v * (float)cells, octaves, gain, cells, seed);
}

/* A stone in some of the cells of a grid: its height from 0 to 1, and its shade. */
static float stone(float u, float v, int cells, float share, float *shade)
{
    const float x = u * cells, y = v * cells;
    const uint32_t bits = hash_cell(floor_int(x), floor_int(y), (uint32_t)cells);
    const float size = hash_share(bits, 1), radius = 0.12F + 0.28F * size * size;
    const float dx = fraction(x) - radius - (1 - 2 * radius) * hash_share(bits, 2);
    const float dy = fraction(y) - radius - (1 - 2 * radius) * hash_share(bits, 3);
    const float height = 1 - (dx * dx + dy * dy + (size - 0.5F) * dx * dy) / (radius * radius);
    if (hash_share(bits, 0) >= share || height <= 0)
        return 0;
    *shade = 0.25F + 0.6F * hash_share(bits * 0x9e3779b1U, 3);
    return sqrtf(height);
}

/* Sand with wind ripples, and stony patches. Half is the mean brightness. */
static texel paint_sand(float u, float v, const void *context)
{
    (void)context;
    const float stony = ramp(tiling_noise(u, v, 4, 4, 0.6F, 1), -0.25F, 0.35F);
    const float grit = tiling_noise(u, v, 32, 5, 0.95F, 2);
    const float ripples =
        (1 - stony) * sway(23 * u + 9 * v + 2.2F * tiling_noise(u, v, 8, 2, 0.5F, 3));
    float shade = 0.53F - 0.06F * stony + (0.12F + 0.25F * stony) * grit;
    const float pebble = stone(u, v, 90, 0.04F + 0.5F * stony, &shade);
    const float cobble = stone(u, v, 26, 0.03F + 0.14F * stony, &shade);
    const float grey = 0.12F * (pebble + cobble > 0);
    return (texel){
        {shade * (1 - grey), shade, shade * (1 + grey)},
        min_float(0.3F + 0.06F * ripples + 0.25F * grit + 0.2F * pebble + 0.6F * cobble, 1)};
}

/* Darker gravel plains, crossed by pale dry washes and dotted with dead scrub. */
static texel paint_plain(float u, float v, const void *context)
{
    (void)context;
    const float rough = tiling_noise(u, v, 32, 5, 0.85F, 4);
    const float gravel = ramp(tiling_noise(u, v, 4, 5, 0.65F, 5) + 0.3F * rough, -0.2F, 0.3F);
    const float wash = ramp(fabsf(tiling_noise(u, v, 4, 5, 0.5F, 6)), 0.06F, 0);
    float scrub = 0;
    const float dot = stone(u, v, 100, 0.16F * gravel + 0.02F, &scrub);
    const float level = (0.56F - 0.11F * gravel + 0.07F * wash + (0.08F + 0.12F * gravel) * rough) *
                        (1 - 0.6F * dot * scrub);
    return (texel){{level * (1 - 0.08F * gravel), level, level * (1 + 0.1F * gravel)}, 0.5F};
}

/* Ridges and gullies. */
static texel paint_crags(float u, float v, const void *context)
{
    (void)context;
    float height = 0, weight = 0.5F;
    for (uint32_t cells = 4; cells <= 128; cells *= 2) {
        height += weight * (1 - fabsf(tiling_noise(u, v, cells, 1, 1, cells)));
        weight *= 0.55F;
    }
    return (texel){rgb_grey(0.75F - 0.35F * height + 0.3F * tiling_noise(u, v, 32, 4, 0.9F, 7)),
                   0.9F * height};
}

static sim_texture *make_image(int variant)
{
    static texture_painter *const painters[] = {paint_sand, paint_plain, paint_crags};
    return texture_paint(SIDE, SIDE, painters[variant], NULL);
}

static texture_place place_at_random(double size_m, random_stream *random)
{
    texture_place place = {.mapping = MAP_WORLD,
                           .size_m = size_m * random_uniform(random, 0.8, 1.25)};
    place.origin_m.x = random_uniform(random, 0, 100 * size_m);
    place.turn_rad = random_uniform(random, 0, 2 * M_PI);
    return place;
}

sim_material land_desert_material(const sim_land *land, sim_scene *scene, random_stream *random)
{
    const sim_texture *plain = scene_shared_texture(scene, make_image, 1);
    sim_material desert = {0};
    material_layer *layer = desert.layers;
    *layer = (material_layer){.image = scene_shared_texture(scene, make_image, 0),
                              .tint = rgb_scale(land->palette.sand, 1.9),
                              .place = place_at_random(4.5, random),
                              .untile = true,
                              .bump_m = 0.03};
    if (land->photo_count > 0)
        *layer = (material_layer){
            .image = land->photos[random_below(random, land->photo_count)],
            .place = place_at_random(land->photo_m > 0 ? land->photo_m : 25, random),
            .untile = true};
    *++layer = (material_layer){
        .image = plain, .place = place_at_random(75, random), .blend = BLEND_DETAIL};
    *++layer = (material_layer){
        .image = scene_shared_texture(scene, make_image, 2),
        .tint = rgb_scale(rgb_mix(land->palette.rock, land->palette.sand, 0.3), 1.6),
        .place = place_at_random(1100, random),
        .bump_m = 170,
        .mask = {.low = 0.2, .high = 0.45, .steep = 0.6, .height = 0.003}};
    *++layer = (material_layer){.image = plain,
                                .place = place_at_random(830, random),
                                .blend = BLEND_DETAIL,
                                .opacity = 0.7};
    return desert;
}
