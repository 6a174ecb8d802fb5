/* The camera of a vehicle in a landing world. */
#ifndef ALIGHT_SIM_LANDING_CAMERA_H
#define ALIGHT_SIM_LANDING_CAMERA_H

#include "sim/landing/landing.h"
#include "sim/render/renderer.h"

typedef struct landing_camera landing_camera; /* working memory for one thread */

landing_camera *landing_camera_new(render_quality quality);
void landing_camera_free(landing_camera *camera); /* accepts NULL */

/* The RGB picture from a true state, of which the time, position, velocity, attitude, spin and
 * mount count. The pixels are the camera's, until its next call. */
alight_status landing_camera_shoot(landing_camera *camera, const landing_world *world,
                                   const vehicle_state *truth, alight_image *picture,
                                   alight_error *error);

/* In the scene's axes. */
rigid landing_camera_pose(const vehicle_state *truth);

/* How many pixels of the last picture show an object. */
int landing_camera_count(const landing_camera *camera, int object);

#endif
