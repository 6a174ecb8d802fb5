/* Where a pixel looks, derived from the words of alight.h alone. */
#ifndef ALIGHT_SUPPORT_OPTICS_H
#define ALIGHT_SUPPORT_OPTICS_H

#include "xyz.h"
#include <alight/alight.h>

/* A camera's centre and axes, in north, east, down. */
typedef struct {
    xyz centre_m, right, down, forward;
} viewpoint;

/* A calibrated camera without distortion; fov_deg is horizontal. */
alight_camera optics_pinhole(int width_px, int height_px, double fov_deg);

viewpoint optics_viewpoint(const alight_pose *pose);

/* The unit ray of a pixel, in the camera's axes. */
xyz optics_ray(const alight_camera *camera, double x_px, double y_px);

xyz optics_to_world(const viewpoint *view, xyz ray_camera);

#endif
