/* What a material's painter is given and gives back, for a packet of samples. */
#ifndef ALIGHT_SIM_RENDER_PAINT_H
#define ALIGHT_SIM_RENDER_PAINT_H

#include "sim/render/lanes.h"
#include "sim/scene/material.h"

/* Lanes that are not wanted repeat one that is, so a painter may work on them all. */
struct paint_spots {
    lanes3 position, normal; /* in the world; the normal is a unit vector on the camera's side */
    float u[LANES], v[LANES];
    float pixel_m[LANES]; /* the sample's width on the surface: leave out anything finer */
    float wanted[LANES];  /* 1 or 0 */
    float time_s;
};

struct paint_coats {
    lanes3 albedo;
    lanes3 tilt; /* added to the normal */
    float gloss[LANES];
};

typedef struct {
    rgb albedo;
    float gloss;
    float3 tilt;
} paint_coat;

static inline void set_coat(paint_coats *coats, int i, paint_coat coat)
{
    set_lane(&coats->albedo, i, f3_from_rgb(coat.albedo));
    set_lane(&coats->tilt, i, coat.tilt);
    coats->gloss[i] = coat.gloss;
}

#endif
