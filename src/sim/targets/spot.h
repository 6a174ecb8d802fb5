/* Where a target stands on the ground. */
#ifndef ALIGHT_SIM_TARGETS_SPOT_H
#define ALIGHT_SIM_TARGETS_SPOT_H

#include "sim/scene/scene.h"

typedef struct {
    double x_m, y_m;
    double turn_rad; /* of the target's own x axis, anticlockwise from east */
} target_spot;

/* world_from_target, upright, with its origin on the ground. */
static inline rigid spot_frame(const sim_scene *scene, target_spot spot)
{
    return frame_at((vec3){spot.x_m, spot.y_m, scene_ground_m(scene, spot.x_m, spot.y_m)},
                    spot.turn_rad);
}

typedef struct {
    vec3 low, high;
} bounds;

bounds bounds_of(const sim_mesh *mesh);

static inline vec3 bounds_centre(bounds box)
{
    return vec3_scale(vec3_add(box.low, box.high), 0.5);
}

/* Adds a mesh that was built on level ground at z = 0. Its lowest part is sheared to follow the
 * real ground, and what is a metre or more up stays upright. What is below 0 is pressed flat. */
void spot_settle(sim_scene *scene, const sim_mesh *mesh, target_spot spot, int object);

#endif
