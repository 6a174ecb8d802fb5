#include "sim/targets/curve.h"

static vec3 extents(const section *cut)
{
    return (vec3){cut->side, cut->front, cut->back};
}

static vec3 slope_at(const section *sections, int count, int index)
{
    const section *before = &sections[max_int(index - 1, 0)];
    const section *after = &sections[min_int(index + 1, count - 1)];
    return vec3_scale(vec3_sub(extents(after), extents(before)), 1 / (after->at - before->at));
}

section section_at(const section *sections, int count, double at)
{
    int i = 0;
    while (i < count - 2 && at > sections[i + 1].at)
        i++;
    const double span = sections[i + 1].at - sections[i].at;
    const double t = fmin(fmax((at - sections[i].at) / span, 0), 1), rise = ease(t, 0, 1);
    vec3 sum =
        vec3_step(vec3_scale(extents(&sections[i]), 1 - rise), extents(&sections[i + 1]), rise);
    sum = vec3_step(sum, slope_at(sections, count, i), span * t * square(1 - t));
    sum = vec3_step(sum, slope_at(sections, count, i + 1), span * t * t * (t - 1));
    return (section){at, sum.x, sum.y, sum.z};
}

vec3 section_point(section cut, double angle_rad, double boxiness)
{
    const double ahead = cos(angle_rad), left = sin(angle_rad);
    const double swell = 1 + 2 * boxiness * square(ahead * left);
    const double middle = (cut.front - cut.back) / 2, depth = (cut.front + cut.back) / 2;
    return (vec3){middle + swell * depth * ahead, swell * cut.side * left, cut.at};
}

void ring_vertex(sim_mesh *mesh, vec3 position, rgb colour)
{
    mesh->colour = colour;
    mesh_vertex(mesh, position, (vec3){0, 0, 0}, (vec2){0, 0});
}

void rings_join(sim_mesh *mesh, int first_vertex, int sides)
{
    for (int ring = first_vertex; ring + sides < (int)mesh->points->len; ring += sides)
        for (int i = 0; i < sides; i++) {
            const int a = ring + i, b = ring + (i + 1) % sides;
            mesh_triangle(mesh, a, b, b + sides);
            mesh_triangle(mesh, a, b + sides, a + sides);
        }
    mesh_smooth(mesh, first_vertex);
}

void rings_solid(sim_mesh *mesh, const section *sections, int count, double boxiness, rgb colour)
{
    enum { SIDES = 16 };
    const int first = (int)mesh->points->len;
    for (int ring = 0; ring < count; ring++)
        for (int i = 0; i < SIDES; i++)
            ring_vertex(mesh, section_point(sections[ring], ring_angle_rad(i, SIDES), boxiness),
                        colour);
    rings_join(mesh, first, SIDES);
}
