/* A plane seen by a camera is the vector p with dot(p, point) = 1. Along the ray (x, y, 1) its
 * inverse depth is dot(p, ray): linear, and the quantity in which parallax has Gaussian noise. */
#ifndef ALIGHT_GEOMETRY_PLANE_H
#define ALIGHT_GEOMETRY_PLANE_H

#include "geometry/rigid.h"

static inline double plane_inverse_depth(vec3 plane, vec2 ideal)
{
    return vec3_dot(plane, vec2_ray(ideal));
}

static inline vec3 plane_point(vec3 plane, vec2 ideal)
{
    return vec3_scale(vec2_ray(ideal), 1.0 / plane_inverse_depth(plane, ideal));
}

static inline vec3 plane_moved(rigid a_from_b, vec3 plane_b)
{
    const vec3 turned = mat3_apply(a_from_b.rotation, plane_b);
    return vec3_scale(turned, 1.0 / (1.0 + vec3_dot(turned, a_from_b.translation)));
}

/* Running sums for a weighted least-squares plane. Start from zero. */
typedef struct {
    double xx, xy, x, yy, y, weight, xw, yw, w, ww;
    int count;
} plane_sums;

static inline void plane_sums_add(plane_sums *sums, vec2 ideal, double inverse_depth, double weight)
{
    const double x = weight * ideal.x, y = weight * ideal.y, w = weight * inverse_depth;
    sums->xx += x * ideal.x;
    sums->xy += x * ideal.y;
    sums->x += x;
    sums->yy += y * ideal.y;
    sums->y += y;
    sums->weight += weight;
    sums->xw += x * inverse_depth;
    sums->yw += y * inverse_depth;
    sums->w += w;
    sums->ww += w * inverse_depth;
    sums->count++;
}

plane_sums plane_sums_joined(plane_sums a, plane_sums b);

/* Not finite if the points are in a line. */
vec3 plane_fit(const plane_sums *sums);

/* The weighted sum of the squared misses in inverse depth. */
double plane_misfit(const plane_sums *sums, vec3 plane);

/* The worst deviation of the fitted plane's direction, if the weights are inverse variances. */
double plane_tilt_sigma_rad(const plane_sums *sums, vec3 plane);

#endif
