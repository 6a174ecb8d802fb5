#include "sim/worlds/plots.h"

static const double bin_m = 6, margin_m = 1;

void plots_init(plot_index *index, double half_side_m)
{
    const int side = (int)ceil(2 * half_side_m / bin_m);
    *index = (plot_index){half_side_m, side, g_new0(int, (size_t)side *side),
                          g_array_new(FALSE, FALSE, sizeof(plot)),
                          g_array_new(FALSE, TRUE, sizeof(plot_link))};
    g_array_set_size(index->links, 1);
}

void plots_clear(plot_index *index)
{
    g_free(index->first);
    g_array_unref(index->plots);
    g_array_unref(index->links);
}

plot plot_rectangle(rigid world_from_plot, double half_length_m, double half_width_m)
{
    const vec3 axis = mat3_apply(world_from_plot.rotation, (vec3){1, 0, 0});
    const double level = hypot(axis.x, axis.y);
    return (plot){.x_m = (float)world_from_plot.translation.x,
                  .y_m = (float)world_from_plot.translation.y,
                  .turn_cos = (float)(axis.x / level),
                  .turn_sin = (float)(axis.y / level),
                  .half_m = {(float)half_length_m, (float)half_width_m}};
}

plot plot_disc(vec2 centre_m, double radius_m)
{
    const float radius = (float)radius_m;
    return (plot){.x_m = (float)centre_m.x,
                  .y_m = (float)centre_m.y,
                  .turn_cos = 1,
                  .half_m = {radius, radius},
                  .corner_m = radius};
}

static int bin_of(const plot_index *index, double at_m)
{
    const double bin = (at_m + index->half_side_m) / bin_m;
    return bin > 0 ? (bin < index->side ? (int)bin : index->side - 1) : 0;
}

void plots_add(plot_index *index, plot shape)
{
    const double c = fabsf(shape.turn_cos), s = fabsf(shape.turn_sin);
    const double wide_m = c * shape.half_m[0] + s * shape.half_m[1] + margin_m;
    const double tall_m = s * shape.half_m[0] + c * shape.half_m[1] + margin_m;
    for (int j = bin_of(index, shape.y_m - tall_m); j <= bin_of(index, shape.y_m + tall_m); j++)
        for (int i = bin_of(index, shape.x_m - wide_m); i <= bin_of(index, shape.x_m + wide_m);
             i++) {
            int *first = &index->first[j * index->side + i];
            const plot_link link = {(int)index->plots->len, *first};
            *first = (int)index->links->len;
            g_array_append_val(index->links, link);
        }
    g_array_append_val(index->plots, shape);
}

int plots_near(const plot_index *index, double x_m, double y_m)
{
    return index->first[bin_of(index, y_m) * index->side + bin_of(index, x_m)];
}

double plots_top_m(const plot_index *index, vec2 centre_m, double radius_m)
{
    double top_m = -INFINITY;
    const int last_i = bin_of(index, centre_m.x + radius_m);
    const int last_j = bin_of(index, centre_m.y + radius_m);
    for (int j = bin_of(index, centre_m.y - radius_m); j <= last_j; j++)
        for (int i = bin_of(index, centre_m.x - radius_m); i <= last_i; i++)
            for (int at = index->first[j * index->side + i]; at;) {
                const plot_link link = g_array_index(index->links, plot_link, at);
                const plot *shape = &g_array_index(index->plots, plot, link.plot);
                float local_m[2];
                if (plot_outside_m(shape, (float)centre_m.x, (float)centre_m.y, local_m) < radius_m)
                    top_m = fmax(top_m, shape->top_m);
                at = link.next;
            }
    return top_m;
}
