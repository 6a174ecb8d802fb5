/* What one sheet of the map shows of the ground around a pad. The frame must have a view. */
#ifndef ALIGHT_PERCEIVE_PAD_GROUND_H
#define ALIGHT_PERCEIVE_PAD_GROUND_H

#include "perceive/tracks.h"

#define LEVEL_BOX_ALL ((level_box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}})

static inline level_box level_box_join(level_box a, level_box b)
{
    return (level_box){{fmin(a.low.x, b.low.x), fmin(a.low.y, b.low.y)},
                       {fmax(a.high.x, b.high.x), fmax(a.high.y, b.high.y)}};
}

typedef struct {
    double depth_m;     /* of the pad in the sheet; NAN if the sheet tells nothing of it */
    estimate slope_deg; /* NAN unless one surface has much of the landing disc */
    alight_why why;
    level_box where_m; /* the fault is, from the pad's centre */
} pad_finding;

pad_finding pad_ground_examine(const track *pad, const ground_frame *ground, const sheet *layer);

enum { ALL_QUARTERS = 15 };

/* A bit for each quarter of a fault's place in which the fault would show in this sheet too. */
unsigned pad_ground_shows(const track *pad, const ground_frame *ground, const sheet *layer,
                          level_box where_m);

/* How far from its centre the pad's own pattern overrules the map's changes. */
double pad_ground_excused_m(const track *pad, const ground_frame *ground);

/* Where the landing disc has changed since the key picture, beyond excused_m of its centre. */
level_box pad_ground_changes(const track *pad, const ground_frame *ground, double excused_m);

#endif
