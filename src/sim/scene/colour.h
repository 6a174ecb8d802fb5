/* Linear light. As an albedo, grass is about 0.1, asphalt 0.1, sand 0.35 and white paint 0.8. */
#ifndef ALIGHT_SIM_SCENE_COLOUR_H
#define ALIGHT_SIM_SCENE_COLOUR_H

#include <math.h>
#include <stdint.h>

typedef struct {
    float r, g, b;
} rgb;

static inline rgb rgb_grey(double level)
{
    return (rgb){(float)level, (float)level, (float)level};
}

static inline rgb rgb_add(rgb a, rgb b)
{
    return (rgb){a.r + b.r, a.g + b.g, a.b + b.b};
}

static inline rgb rgb_mul(rgb a, rgb b)
{
    return (rgb){a.r * b.r, a.g * b.g, a.b * b.b};
}

static inline rgb rgb_scale(rgb a, double factor)
{
    return rgb_mul(a, rgb_grey(factor));
}

static inline rgb rgb_mix(rgb a, rgb b, double share_of_b)
{
    return rgb_add(rgb_scale(a, 1 - share_of_b), rgb_scale(b, share_of_b));
}

static inline float rgb_luminance(rgb a)
{
    return 0.2126F * a.r + 0.7152F * a.g + 0.0722F * a.b;
}

static inline float linear_from_srgb(uint8_t code)
{
    const float value = code / 255.0F;
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

/* From sRGB, as 0xRRGGBB. */
static inline rgb rgb_hex(uint32_t code)
{
    return (rgb){linear_from_srgb((uint8_t)(code >> 16)), linear_from_srgb((uint8_t)(code >> 8)),
                 linear_from_srgb((uint8_t)code)};
}

#endif
