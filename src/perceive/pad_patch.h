/* A square of level ground as seen from straight above, and what matching two such squares tells.
 *
 * Lengths are on the level plane at unit height under the camera, from the point below it. */
#ifndef ALIGHT_PERCEIVE_PAD_PATCH_H
#define ALIGHT_PERCEIVE_PAD_PATCH_H

#include "geometry/lens.h"
#include "perceive/sightings.h"

enum { PATCH_SIDE = 32, PATCH_AREA = PATCH_SIDE * PATCH_SIDE };

typedef struct {
    const alight_image *picture; /* spans the camera's, at any scale */
    const lens *optics;
    mat3 level_from_camera;
} level_view;

typedef struct {
    vec2 centre;
    double half_side, turn_rad;
} patch_frame;

typedef struct {
    double levels[PATCH_AREA]; /* NAN outside the picture */
} ground_patch;

/* Where a sighting lies, with its box's radius for half_side. NAN near or over the horizon. */
patch_frame patch_of_sighting(const level_view *view, const sighting *found);

/* The ray through a point, in the camera's axes. */
vec3 patch_in_camera(const level_view *view, vec2 point);

/* The largest half side that the picture can hold at that point. */
double patch_room(const level_view *view, vec2 centre);

void patch_take(const level_view *view, patch_frame frame, ground_patch *out);

typedef struct {
    double likeness; /* of the edges, up to 1; 0 if they are too few, or all run one way */
    bool marred;     /* some part shows something else */
} patch_match;

/* Moves a frame onto the pattern that it showed before. */
patch_match patch_find(const level_view *view, const ground_patch *pattern, patch_frame *frame);

/* Moves a frame to a point nearby about which a half turn changes nothing. False if there is none.
 */
bool patch_centre(const level_view *view, patch_frame *frame);

#endif
