/* Turns a world and a shot into light and truth for each pixel. */
#ifndef ALIGHT_SIM_RENDER_RENDERER_H
#define ALIGHT_SIM_RENDER_RENDERER_H

#include "sim/render/film.h"
#include "sim/render/shot.h"
#include "sim/scene/scene.h"

typedef enum {
    QUALITY_NORMAL, /* five samples at edges, and one elsewhere */
    QUALITY_DRAFT,  /* one ray, and sky light without occlusion */
    QUALITY_FINE    /* seventeen rays everywhere */
} render_quality;

typedef struct sim_renderer sim_renderer; /* working memory for one thread */

sim_renderer *renderer_new(void);
void renderer_free(sim_renderer *renderer);

/* The film is the renderer's, until its next call. NULL if the shot cannot be taken. */
const sim_film *renderer_expose(sim_renderer *renderer, const sim_scene *scene,
                                const sim_shot *shot, render_quality quality, alight_error *error);

#endif
