/* The local relief map: a bounded stack of sheets, each the relief of one pair of pictures,
 * anchored to the ground by its pose relative to the current key picture.
 *
 * Sheets are never resampled or averaged, so an obstacle is not smoothed away, the seam between two
 * measurements is no step, and detail follows height. Lengths are in the chain's own unit, which
 * telemetry turns into metres. */
#ifndef ALIGHT_MOTION_MAP_H
#define ALIGHT_MOTION_MAP_H

#include "motion/facets.h"

enum { MAP_SHEETS = 8 };

typedef struct {
    relief ground;
    facet_set faces;
    two_view view;
    rigid key_from_sheet;
    double time_s;
    shape_sigma shape;     /* shared by all its cells */
    double drift_sigma;    /* of its place, gathered since; a length */
    double turn_sigma_rad; /* likewise */
    int serial;            /* counts sheets from 1; 0 for a free slot */
    bool contradicted;     /* set when cells are struck out, for a reader to clear */
} sheet;

typedef struct {
    sheet sheets[MAP_SHEETS];
    int newest; /* a slot, or -1 while the map is empty */
    int serial;
    bool held[MAP_SHEETS]; /* sheets in use, which a new one must not replace */
} relief_map;

void map_clear(relief_map *map);

/* Makes the next key picture the map's reference. */
void map_advance(relief_map *map, rigid old_from_new, double turn_sigma_rad, double travel_sigma);

/* Copies a sheet of the current key into a free slot, or else over the oldest that is not held. */
void map_add_sheet(relief_map *map, const sheet *measured);

/* Strikes out what every sheet has around a point; reach is a share of its depth. */
void map_contradict(relief_map *map, vec3 point_key, double reach);

/* The main plane of a sheet, in the key's camera. */
vec3 sheet_plane_key(const sheet *layer);

/* The cell that a ray of any camera meets, or -1; *point_sheet is where. */
int sheet_cast(const sheet *layer, const rigid *sheet_from_camera, vec3 ray, vec3 *point_sheet);

/* The measured inverse depth along a ray of the key's camera, or NAN. */
double map_inverse_depth(const relief_map *map, vec2 key_ideal);

#endif
