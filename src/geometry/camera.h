/* Lens models. An "ideal" point lies on the plane z = 1 of the camera, free of distortion. */
#ifndef ALIGHT_GEOMETRY_CAMERA_H
#define ALIGHT_GEOMETRY_CAMERA_H

#include "base/vec.h"
#include <alight/alight.h>

/* Refuses sizes past the limits, numbers that no lens has, and distortion that folds the picture.
 */
alight_status camera_check(const alight_camera *camera, alight_error *error);

/* The same lens for the same view at another size. */
alight_camera camera_resized(const alight_camera *camera, int width_px, int height_px);

/* For the image shrunk by a whole factor, without the pixels that are left over. */
alight_camera camera_shrunk(const alight_camera *camera, const alight_image *image, int factor);

/* Whether two sizes have one aspect ratio, allowing for rounding to whole pixels. */
bool camera_same_aspect(int width_px, int height_px, int other_width_px, int other_height_px);

vec2 camera_pixel_from_ideal(const alight_camera *camera, vec2 ideal);

/* NAN where the lens model has no inverse. */
vec2 camera_ideal_from_pixel(const alight_camera *camera, vec2 pixel);

/* The same for many, in place. */
void camera_ideals_from_pixels(const alight_camera *camera, double *x, double *y, int count);

#endif
