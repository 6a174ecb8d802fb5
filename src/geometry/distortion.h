/* The two lens models, with OpenCV's and ROS's coefficients, from ideal to distorted points. */
#ifndef ALIGHT_GEOMETRY_DISTORTION_H
#define ALIGHT_GEOMETRY_DISTORTION_H

#include "base/vec.h"

static inline vec2 distort_fisheye(const double *k, vec2 p)
{
    const double radius = sqrt(p.x * p.x + p.y * p.y) + 1e-12, angle = atan(radius);
    const double a2 = angle * angle;
    const double gain =
        angle * (1.0 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) / radius;
    return (vec2){p.x * gain, p.y * gain};
}

static inline vec2 distort_radial_tangential(const double *k, vec2 p)
{
    const double r2 = p.x * p.x + p.y * p.y;
    const double gain = (1.0 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) /
                        (1.0 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
    return (vec2){p.x * gain + 2.0 * k[2] * p.x * p.y + k[3] * (r2 + 2.0 * p.x * p.x),
                  p.y * gain + 2.0 * k[3] * p.x * p.y + k[2] * (r2 + 2.0 * p.y * p.y)};
}

#endif
