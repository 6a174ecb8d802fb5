/* Discs of clear, level ground, found once in each sheet and kept as long as it is. */
#ifndef ALIGHT_PERCEIVE_SPOTS_H
#define ALIGHT_PERCEIVE_SPOTS_H

#include "perceive/footing.h"
#include "perceive/rules.h"

enum { SPOTS_PER_SHEET = 10 };

/* In its sheet's camera and unit. */
typedef struct {
    vec3 centre, plane;
    double radius;
    double fine_radius; /* within which roughness and small obstacles are ruled out */
    double shape_sigma_rad;
    double lift; /* above the sheet's main plane: a roof, perhaps */
    bool pinned;
} spot;

typedef struct {
    int serial; /* of the sheet that these belong to */
    int count;
    spot spots[SPOTS_PER_SHEET + 1];    /* with room for one that is pinned */
    bool has_room[ALIGHT_MAX_SURFACES]; /* for each facet */
    uint8_t footings[RELIEF_MAX_CELLS];
} sheet_spots;

typedef struct {
    sheet_spots sheets[MAP_SHEETS];
    uint16_t distances[RELIEF_MAX_CELLS];
    uint8_t coarse[RELIEF_MAX_CELLS];
} spot_book;

/* Finds the newest sheet's spots, if that is still to do. What it shows wrong with the older
 * sheets' spots shrinks those, and the other way round. One is tried at wanted_key, unless that is
 * NAN. If `forgiving`, what may be noise takes only the fine radius of a pinned spot: that stays a
 * candidate, to be measured again. */
void spots_update(const frame_view *view, spot_book *book, vec3 wanted_key, bool forgiving);

/* Whether the ground within `reach` cells of a cell is measurably too steep or rough. */
bool spots_touchdown_fails(const frame_view *view, const sheet *layer, int cell, int reach,
                           double motion_sigma_rad);

/* Any disc inside a clear one is clear. */
spot spot_within(spot disc, vec3 centre);

/* Makes a disc inside a spot a spot itself, so that it shrinks only for what is near it. */
void spots_pin(spot_book *book, int slot, spot disc);

#endif
