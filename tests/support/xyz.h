/* Vectors for the truth, kept apart from the scanner's so that the two share no mistake. */
#ifndef ALIGHT_SUPPORT_XYZ_H
#define ALIGHT_SUPPORT_XYZ_H

#include <math.h>

#define RAD_PER_DEG (M_PI / 180.0)

/* North, east, down in the world; right, down, forward in a camera. */
typedef struct {
    double x, y, z;
} xyz;

static inline double xyz_dot(xyz a, xyz b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/* from + times * step */
static inline xyz xyz_along(xyz from, xyz step, double times)
{
    return (xyz){from.x + times * step.x, from.y + times * step.y, from.z + times * step.z};
}

static inline xyz xyz_unit(xyz a)
{
    return xyz_along((xyz){0}, a, 1 / sqrt(xyz_dot(a, a)));
}

/* The level unit vector at a compass bearing. */
static inline xyz xyz_bearing(double bearing_deg)
{
    return (xyz){cos(bearing_deg * RAD_PER_DEG), sin(bearing_deg * RAD_PER_DEG), 0};
}

#endif
