/* Daylight, in units where white paper that faces the noon sun is about 1. */
#ifndef ALIGHT_SIM_RENDER_SKY_H
#define ALIGHT_SIM_RENDER_SKY_H

#include "sim/render/lanes.h"
#include "sim/render/shot.h"

typedef struct {
    float3 to_sun;
    float to_disc[3][2 * LANES]; /* points spread over the sun, twice over */
    float3 sun;                  /* on white paper that faces it */
    float3 above, below;         /* diffuse light on paper that faces up, and down */
    float3 zenith, horizon;      /* the sky's own brightness; haze has the horizon's */
    float3 cloud;
    float overcast, haze_per_m;
    uint32_t cloud_seed;
    bool indoors;
} sky_model;

sky_model sky_from_light(const sim_light *light);

static inline float3 sky_disc_point(const sky_model *sky, int index)
{
    return (float3){sky->to_disc[0][index], sky->to_disc[1][index], sky->to_disc[2][index]};
}

/* The light on level ground. */
static inline float3 sky_daylight(const sky_model *sky)
{
    return f3_step(sky->above, sky->sun, max_float(sky->to_sun.z, 0));
}

/* Without clouds, along a unit direction. */
static inline float3 sky_colour(const sky_model *sky, float3 direction)
{
    const float low = 1 - max_float(direction.z, 0), low2 = low * low;
    const float glow = 0.012F / (1.08F - f3_dot(direction, sky->to_sun));
    return f3_step(f3_mix(sky->zenith, sky->horizon, low2 * low2 * low), sky->sun, glow);
}

/* With clouds. */
void sky_paint(const sky_model *sky, const lanes3 *direction, lanes3 *colour);

#endif
