/* The noise under every material: three independent fields, each split into sixteen octaves. It is
 * hashed from the position, so it never repeats, and octaves finer than a pixel fade out. */
#ifndef ALIGHT_SIM_WORLDS_GRAIN_H
#define ALIGHT_SIM_WORLDS_GRAIN_H

#include "base/random.h"
#include "sim/render/lanes.h"

/* The size of an octave's blotches. */
typedef enum {
    AT_256M,
    AT_128M,
    AT_64M,
    AT_32M,
    AT_16M,
    AT_8M,
    AT_4M,
    AT_2M,
    AT_1M,
    AT_50CM,
    AT_25CM,
    AT_12CM,
    AT_6CM,
    AT_3CM,
    AT_16MM,
    AT_8MM,
    OCTAVES
} grain_octave;

enum { GRAIN_FIELDS = 3 };

typedef struct {
    /* The sum of an octave and all finer ones. */
    _Alignas(64) float from[GRAIN_FIELDS][OCTAVES + 1][LANES];
} grain_packet;

void grain_sample(const float x_m[LANES], const float y_m[LANES], const float pixel_m[LANES],
                  uint32_t seed, grain_packet *out);

/* Noise for ripples: grain_sample()'s at time 0, which then drifts along x and is wholly renewed
 * every 0.6 s, with its strength unchanged. */
void grain_sample_rippling(const float x_m[LANES], const float y_m[LANES],
                           const float pixel_m[LANES], uint32_t seed, float time_s,
                           grain_packet *out);

/* The noise at one point. */
typedef struct {
    const grain_packet *packet;
    int lane;
} grain;

/* For a lone point; the result refers to the packet. */
grain grain_at(float x_m, float y_m, float pixel_m, uint32_t seed, grain_packet *packet);

/* A field's octaves from coarse to fine, both included. Each has mean 0 and deviation 0.45. */
static inline float band(const grain *noise, int field, grain_octave coarse, grain_octave fine)
{
    return noise->packet->from[field][coarse][noise->lane] -
           noise->packet->from[field][fine + 1][noise->lane];
}

static inline uint32_t hash_cell(int x, int y, uint32_t seed)
{
    return random_hash((uint32_t)x, (uint32_t)y, seed * 0xcb1ab31fU);
}

/* One of a hash's four bytes, from 0 to 1. */
static inline float hash_share(uint32_t bits, int byte)
{
    return (float)(int)((bits >> (8 * byte)) & 255U) * (1.0F / 255.0F);
}

#endif
