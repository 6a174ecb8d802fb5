/* A camera, plus the radial distortion that its description misses and the flight has shown. */
#ifndef ALIGHT_GEOMETRY_LENS_H
#define ALIGHT_GEOMETRY_LENS_H

#include "geometry/camera.h"

typedef struct {
    alight_camera camera;
    /* The division model: ideal = p / (1 - bend * |p|^2), where p is the camera's own ideal point.
     * Unlike a polynomial it does not fold over for strong barrel distortion (bend > 0). */
    double bend;
} lens;

/* Further off axis than this (63 degrees) nothing is measured. */
#define LENS_MAX_IDEAL_RADIUS 2.0

static inline vec2 lens_straighten(vec2 bent, double bend)
{
    const double gain = 1.0 / (1.0 - bend * (bent.x * bent.x + bent.y * bent.y));
    return (vec2){bent.x * gain, bent.y * gain};
}

static inline vec2 lens_bend(vec2 ideal, double bend)
{
    const double gain = 2.0 / (1.0 + sqrt(1.0 + 4.0 * bend * (square(ideal.x) + square(ideal.y))));
    return (vec2){ideal.x * gain, ideal.y * gain};
}

/* NAN where the pixel has no usable ray. */
vec2 lens_ideal(const lens *optics, vec2 pixel);

vec2 lens_pixel(const lens *optics, vec2 ideal);

/* For outlines: a point far outside the picture, or behind the camera, stays outside on its side.
 */
vec2 lens_pixel_clamped(const lens *optics, vec3 point);

/* Turn pixels into ideal points, and back, in place. */
void lens_ideals(const lens *optics, double *x, double *y, int count);
void lens_pixels(const lens *optics, float *x, float *y, int count);

/* Whether a point of the camera's frame shows in the picture, at least margin_px from its edge. */
bool lens_sees(const lens *optics, vec3 point, double margin_px);

#endif
