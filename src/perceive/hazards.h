/* Water, tall vegetation and vehicles: the model's views, gathered on a grid on the ground. The
 * grid follows the picture, and its cells follow the height. */
#ifndef ALIGHT_PERCEIVE_HAZARDS_H
#define ALIGHT_PERCEIVE_HAZARDS_H

#include "perceive/ground.h"

enum { HAZARD_SIDE = 96, HAZARD_CELLS = HAZARD_SIDE * HAZARD_SIDE };

typedef struct {
    float shares[ALIGHT_HAZARD_KINDS];
    uint8_t looks;
    uint8_t worst; /* 0, or 1 more than the kind that makes it a hazard */
} hazard_cell;

/* Start from zero. */
typedef struct {
    vec2 corner;
    double cell_m; /* 0 while there is no grid */
    double scale_share;
    int hazard_count;
    hazard_cell cells[HAZARD_CELLS], spare[HAZARD_CELLS];
    uint16_t nearest[HAZARD_CELLS]; /* see find_nearest */
} hazard_map;

/* view is NULL for a frame that shows nothing of the present. A murky one may be dark, or all
 * water: it can raise a hazard, but lifts none and makes no ground known. */
void hazards_update(hazard_map *map, const ground_frame *ground, const hazard_view *view,
                    bool murky, double radius_m);

/* The hazard at a point, or ALIGHT_WHY_NONE. */
alight_why hazards_at(const hazard_map *map, const ground_frame *ground, vec3 point);
alight_why hazards_in_picture(const hazard_map *map, const ground_frame *ground, vec2 pixel);

/* No more than the level distance to the nearest hazard, and *why is what that is. */
double hazards_gap_m(const hazard_map *map, const ground_frame *ground, vec3 point,
                     alight_why *why);

/* Whether all of a disc was looked at, and more than once. */
bool hazards_known(const hazard_map *map, const ground_frame *ground, vec3 centre, double radius_m);

#endif
