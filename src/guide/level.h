/* Arithmetic in the level plane: x is north and y is east. */
#ifndef ALIGHT_GUIDE_LEVEL_H
#define ALIGHT_GUIDE_LEVEL_H

#include "base/vec.h"
#include <alight/guide.h>

/* NAN gives `low`. */
static inline double between(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

static inline vec2 level_of(vec3 a)
{
    return (vec2){a.x, a.y};
}

static inline double level_length(vec2 a)
{
    return hypot(a.x, a.y);
}

static inline double level_dot(vec2 a, vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline vec2 level_within(vec2 a, double longest)
{
    return level_length(a) > longest ? vec2_scale(a, longest / level_length(a)) : a;
}

static inline vec2 level_toward(double bearing_deg, double length)
{
    return (vec2){length * cos(bearing_deg * RAD_PER_DEG), length * sin(bearing_deg * RAD_PER_DEG)};
}

static inline double level_bearing_deg(vec2 from, vec2 to)
{
    return atan2(to.y - from.y, to.x - from.x) / RAD_PER_DEG;
}

static inline vec3 mark_point(const alight_mark *mark)
{
    return (vec3){mark->north_m, mark->east_m, mark->down_m};
}

static inline bool mark_is_placed(const alight_mark *mark)
{
    return mark->id != 0 && isfinite(vec3_norm(mark_point(mark)));
}

#endif
