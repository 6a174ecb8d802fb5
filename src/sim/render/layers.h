/* Evaluates the materials at a packet's hits. */
#ifndef ALIGHT_SIM_RENDER_LAYERS_H
#define ALIGHT_SIM_RENDER_LAYERS_H

#include "sim/render/hits.h"

typedef struct {
    lanes3 albedo, emission;
    lanes3 bump; /* the relief's gradient */
    float gloss[LANES], metal[LANES], translucency[LANES];
} surface_packet;

/* Lanes that hit nothing are all 0. */
void layers_evaluate(const sim_scene *scene, const hit_packet *hits, surface_packet *out);

#endif
