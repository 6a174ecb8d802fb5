/* What each cell of a sheet means to a landing, and the room that this leaves around a point. */
#ifndef ALIGHT_PERCEIVE_FOOTING_H
#define ALIGHT_PERCEIVE_FOOTING_H

#include "perceive/view.h"

typedef enum {
    FOOTING_GOOD,    /* measured, on a surface that is inside the limits */
    FOOTING_UNKNOWN, /* says nothing either way */
    FOOTING_BAD      /* an obstacle, a step, a slope, or something that moved */
} footing;

/* Fills one footing for each cell. */
void footing_classify(const frame_view *view, const sheet *layer, uint8_t *footings);

/* Windows overlap, so a real thing shows in several cells of any 5 by 5 around it, and close up in
 * many: this many, where the tallest allowed obstacle spans obstacle_cells. */
static inline int footing_least_cells(double obstacle_cells)
{
    return (int)fmin(fmax(0.25 * square(obstacle_cells), 3.0), 12.0);
}

/* A point on a plane, and gravity, all in a sheet's camera. */
typedef struct {
    vec3 centre, plane, down;
} stance;

/* The horizontal distance, up to `farthest`, to the nearest cell whose footing is `least_blocking`
 * or worse, or that was measured more than `headroom` above the plane. The second finds a branch
 * over the point, which the picture shows somewhere else. */
double footing_room(const sheet *layer, const uint8_t *footings, stance place, int least_blocking,
                    double headroom, double farthest);

/* Whether the bad cells within `radius` may well be noise: they are few, none has changed, and
 * hardly any was surely measured to be further off the plane than `tallest`. */
bool footing_is_only_doubtful(const sheet *layer, const uint8_t *footings, stance place,
                              double radius, double tallest);

#endif
