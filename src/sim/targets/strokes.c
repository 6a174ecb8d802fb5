#include "sim/targets/strokes.h"

/* Adds both edges at a point of the stroke's middle, and joins them to the last two. */
static void step(const stroke_pen *pen, vec2 at_m, vec2 across, bool is_first)
{
    int last = 0;
    for (int side = -1; side <= 1; side += 2) {
        const double out_m =
            pen->width_m * (side / 2.0 + random_uniform(pen->random, -pen->ragged, pen->ragged));
        const vec3 edge = {at_m.x + out_m * across.x, at_m.y + out_m * across.y, pen->top_m};
        last = mesh_vertex(pen->mesh, edge, (vec3){0, 0, 0},
                           (vec2){0.5 + edge.x / pen->picture_m, 0.5 + edge.y / pen->picture_m});
    }
    if (is_first)
        return;
    mesh_triangle(pen->mesh, last - 3, last - 2, last);
    mesh_triangle(pen->mesh, last - 3, last, last - 1);
}

void stroke_line(const stroke_pen *pen, vec2 from_m, vec2 to_m)
{
    enum { STEPS = 12 };
    const double length_m = vec2_distance(from_m, to_m);
    const vec2 way = {(to_m.x - from_m.x) / length_m, (to_m.y - from_m.y) / length_m};
    for (int i = 0; i <= STEPS; i++) {
        const double along_m = (length_m + pen->width_m) * i / STEPS - pen->width_m / 2;
        step(pen, (vec2){from_m.x + along_m * way.x, from_m.y + along_m * way.y},
             (vec2){-way.y, way.x}, i == 0);
    }
}

void stroke_ring(const stroke_pen *pen, double radius_m)
{
    enum { STEPS = 64 };
    for (int i = 0; i <= STEPS; i++) {
        const vec2 out = {cos(2 * M_PI * i / STEPS), sin(2 * M_PI * i / STEPS)};
        step(pen, (vec2){radius_m * out.x, radius_m * out.y}, out, i == 0);
    }
}
