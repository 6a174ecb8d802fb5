/* The light that a packet's rays bring back: sun, sky, lamps, reflections and haze. */
#ifndef ALIGHT_SIM_RENDER_SHADE_H
#define ALIGHT_SIM_RENDER_SHADE_H

#include "sim/render/hits.h"
#include "sim/render/sky.h"

/* openness is the share of diffuse light that reaches each hit. Shadows change hits->facet, so that
 * their edges are anti-aliased too. */
void shade(const sim_scene *scene, const sky_model *sky, const ray_packet *rays, hit_packet *hits,
           const float openness[LANES], lanes3 *colour);

#endif
