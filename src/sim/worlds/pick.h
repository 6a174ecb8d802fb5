/* Random choices from lists. */
#ifndef ALIGHT_SIM_WORLDS_PICK_H
#define ALIGHT_SIM_WORLDS_PICK_H

#include "base/random.h"
#include "sim/scene/colour.h"

#include <glib.h>

#define PICK(random, array) ((array)[random_below(random, G_N_ELEMENTS(array))])

/* The index whose weight covers this share, from 0 to 1, of their sum. */
static inline int index_at_share(double share, const double *weights, int count)
{
    double total = 0;
    for (int i = 0; i < count; i++)
        total += weights[i];
    double left = share * total;
    for (int i = 0; i < count - 1; i++) {
        left -= weights[i];
        if (left < 0)
            return i;
    }
    return count - 1;
}

static inline int pick_weighted(random_stream *random, const double *weights, int count)
{
    return index_at_share(random_uniform(random, 0, 1), weights, count);
}

/* Evenly spread from 0 to 1 over any run of indices, for an irrational step. */
static inline double spread_evenly(long index, double step)
{
    return fmod(((double)index + 0.5) * step, 1);
}

/* A colour made lighter or darker by up to `spread`, and shifted in hue by a third as much. */
static inline rgb pick_near(random_stream *random, rgb colour, double spread)
{
    const double level = 1 + random_uniform(random, -spread, spread);
    const float red = (float)random_uniform(random, -spread, spread) / 3;
    const float blue = (float)random_uniform(random, -spread, spread) / 3;
    return rgb_scale(rgb_mul(colour, (rgb){1 + red, 1, 1 + blue}), level);
}

static inline double pick_sign(random_stream *random)
{
    return random_chance(random, 0.5) ? 1 : -1;
}

#endif
