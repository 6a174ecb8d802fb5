/* A frame's `hazards` field (dataset/hazards.h), from its truth. */
#ifndef ALIGHT_SIM_SYNTH_HAZARD_GRID_H
#define ALIGHT_SIM_SYNTH_HAZARD_GRID_H

#include "sim/render/film.h"
#include "sim/render/shot.h"
#include "sim/scene/scene.h"

/* The caller frees it with g_free. Sets *shows_photo if some of the ground in view is a photo. */
char *hazard_grid_text(const sim_scene *scene, const sim_shot *shot, const sim_film *film,
                       bool *shows_photo);

#endif
