/* Finds a small patch of one picture in another, to a fraction of a pixel (Lucas and Kanade). */
#ifndef ALIGHT_MOTION_PATCH_H
#define ALIGHT_MOTION_PATCH_H

#include "image/pyramid.h"

typedef struct {
    vec2 key_px;            /* the patch's centre, at level 0 */
    vec2 right_px, down_px; /* how far the key position moves for one pixel of the other picture */
} patch;

/* Moves *now_px from a guess, good to 2 pixels of the coarsest level, through the levels down to
 * the finest. False unless the patches correlate well there. */
bool patch_align(const pyramid *key, const pyramid *now, patch shape, int coarsest_level,
                 int finest_level, vec2 *now_px);

#endif
