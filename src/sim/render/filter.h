/* Trilinear texture filtering (Williams, "Pyramidal parametrics", 1983) for a packet. */
#ifndef ALIGHT_SIM_RENDER_FILTER_H
#define ALIGHT_SIM_RENDER_FILTER_H

#include "sim/render/lanes.h"
#include "sim/scene/texture.h"

/* All in repeats of the image. */
typedef struct {
    _Alignas(64) float u[LANES];
    float v[LANES], footprint[LANES];
} texture_spots;

typedef struct {
    lanes3 root_colour; /* the square root of the albedo */
    float alpha[LANES], alpha_per_u[LANES], alpha_per_v[LANES];
} texture_samples;

/* Adds each lane's sample, times its weight, to the sums. */
void filter_add(const sim_texture *texture, const texture_spots *spots, const float weight[LANES],
                texture_samples *sums);

#endif
