/* What a ray meets in a scene. */
#ifndef ALIGHT_SUPPORT_TRACE_H
#define ALIGHT_SUPPORT_TRACE_H

#include "optics.h"
#include "scene.h"
#include "tile.h"

typedef struct {
    scene_cover cover;
    xyz point_m, normal;
    double slope_deg;
} trace_hit;

trace_hit trace_ray(const scene *world, xyz origin_m, xyz unit_ray);
trace_hit trace_pixel(const scene *world, const alight_camera *camera, const alight_pose *pose,
                      double x_px, double y_px);

/* Starts a full tile at a viewpoint, from rays in the camera's axes. */
void trace_aim(tile *rays, const viewpoint *view, const tile_vectors *rays_camera);
/* The ground goes first; each solid then replaces the hits that it hides. */
void trace_ground(tile *rays, const scene *world);
void trace_solid(tile *rays, const scene_solid *solid);

#endif
