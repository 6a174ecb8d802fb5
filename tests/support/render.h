/* Grey pictures of a scene, one ray to a pixel: textures are filtered, silhouettes are not. */
#ifndef ALIGHT_SUPPORT_RENDER_H
#define ALIGHT_SUPPORT_RENDER_H

#include "scene.h"
#include <alight/alight.h>

typedef struct renderer renderer;

typedef struct {
    uint32_t seed;     /* of this frame's noise and ripples */
    double gain;       /* 1 is well exposed */
    double noise_grey; /* standard deviation */
} render_exposure;

/* Pictures are the camera's size divided by shrink. Aborts without memory. */
renderer *render_create(const alight_camera *camera, int shrink);
void render_destroy(renderer *painter);

/* The picture is the renderer's, until its next call. Its rows are padded. */
alight_image render_frame(renderer *painter, const scene *world, const alight_pose *pose,
                          render_exposure exposure);

/* Smears the last picture sideways, as a jolt does. */
void render_smear(renderer *painter, int length_px);

/* The last picture as tinted RGB, also the renderer's. */
alight_image render_in_colour(renderer *painter);

#endif
