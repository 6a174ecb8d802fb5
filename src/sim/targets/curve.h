/* Smooth curves, and tubes of any cross-section: what bodies are sculpted from. */
#ifndef ALIGHT_SIM_TARGETS_CURVE_H
#define ALIGHT_SIM_TARGETS_CURVE_H

#include "sim/scene/mesh.h"

static inline double blend(double a, double b, double share_of_b)
{
    return a + (b - a) * share_of_b;
}

/* From 0 at one value to 1 at the other, smoothly. */
static inline double ease(double value, double zero_at, double one_at)
{
    const double t = fmin(fmax((value - zero_at) / (one_at - zero_at), 0), 1);
    return t * t * (3 - 2 * t);
}

/* 1 at the centre, falling smoothly to 0 at `reach` from it. */
static inline double bulge(double value, double centre, double reach)
{
    return ease(fabs(value - centre), reach, 0);
}

/* A cut across a body that lies along z and faces x: its distances from the axis, in metres. */
typedef struct {
    double at, side, front, back;
} section;

/* A cubic through sections in rising order of `at`, held beyond both ends. */
section section_at(const section *sections, int count, double at);

/* The outline's point at an angle from the front, toward y. Boxiness 0 is an ellipse; 0.2 a chest.
 */
vec3 section_point(section cut, double angle_rad, double boxiness);

/* The angle of one of a ring's vertices, from -pi to pi. */
static inline double ring_angle_rad(int vertex, int sides)
{
    return M_PI * (2.0 * vertex / sides - 1);
}

void ring_vertex(sim_mesh *mesh, vec3 position, rgb colour);

/* Joins the vertices from first_vertex on, which are whole rings, into a smooth tube. */
void rings_join(sim_mesh *mesh, int first_vertex, int sides);

/* A plain tube through the sections, in the pen's frame. */
void rings_solid(sim_mesh *mesh, const section *sections, int count, double boxiness, rgb colour);

#endif
