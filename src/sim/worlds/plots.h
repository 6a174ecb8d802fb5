/* Rectangles and discs on the ground, indexed by place: what is painted there, or stands there. */
#ifndef ALIGHT_SIM_WORLDS_PLOTS_H
#define ALIGHT_SIM_WORLDS_PLOTS_H

#include "base/simd.h"
#include "geometry/rigid.h"

#include <glib.h>

typedef enum {
    PLOT_SHADE, /* darkens what is under it, most in the middle */
    PLOT_DIRT,
    PLOT_GRAVEL,
    PLOT_BED, /* vegetables or flowers */
    PLOT_CONCRETE,
    PLOT_PAVERS,
    PLOT_ASPHALT,
    PLOT_PARKING,
    PLOT_COURT,
    PLOT_POOL
} plot_cover;

typedef struct {
    float x_m, y_m, turn_cos, turn_sin;
    float half_m[2], corner_m; /* a disc's corner radius is its half size */
    float top_m;               /* of what stands there, as z */
    plot_cover cover;
    uint32_t bits;
} plot;

typedef struct {
    int plot, next; /* 0 ends the chain */
} plot_link;

typedef struct {
    double half_side_m;
    int side;
    int *first; /* for each bin, its newest link */
    GArray *plots, *links;
} plot_index;

void plots_init(plot_index *index, double half_side_m);
void plots_clear(plot_index *index);

plot plot_rectangle(rigid world_from_plot, double half_length_m, double half_width_m);
plot plot_disc(vec2 centre_m, double radius_m);
void plots_add(plot_index *index, plot shape);

/* The first link of the plots that may be within a metre of a point, newest first. */
int plots_near(const plot_index *index, double x_m, double y_m);

/* The highest top among the plots that touch a disc; -INFINITY if none does. */
double plots_top_m(const plot_index *index, vec2 centre_m, double radius_m);

/* How far outside a plot a point is, and where in the plot's own axes. */
static inline float plot_outside_m(const plot *shape, float x_m, float y_m, float local_m[2])
{
    const float dx = x_m - shape->x_m, dy = y_m - shape->y_m;
    local_m[0] = dx * shape->turn_cos + dy * shape->turn_sin;
    local_m[1] = dy * shape->turn_cos - dx * shape->turn_sin;
    const float a = fabsf(local_m[0]) - shape->half_m[0] + shape->corner_m;
    const float b = fabsf(local_m[1]) - shape->half_m[1] + shape->corner_m;
    const float to_corner_m = sqrtf(a * a + b * b);
    return (min_float(a, b) > 0 ? to_corner_m : max_float(a, b)) - shape->corner_m;
}

#endif
