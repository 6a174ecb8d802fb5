/* Ground that no longer looks as it did in the key picture. It needs no parallax, so it is what
 * contradicts the map in a hover: something has arrived, or left. */
#ifndef ALIGHT_MOTION_CHANGES_H
#define ALIGHT_MOTION_CHANGES_H

#include "geometry/lens.h"
#include "image/pyramid.h"
#include "motion/map.h"

enum { CHANGE_LEVEL = 1, CHANGE_BLOCK_PX = 8, MAX_CHANGE_BLOCKS = GREY_MAX_PIXELS / (16 * 16) };

typedef struct {
    int16_t left_px, top_px;     /* at CHANGE_LEVEL */
    vec3 point_key, right, down; /* its centre, and the ground's step for one pixel each way */
} watched_block;

typedef struct {
    bool prepared; /* clear it when the key changes */
    int block_count;
    watched_block blocks[MAX_CHANGE_BLOCKS];

    /* The result: */
    int count;
    vec3 points_key[MAX_CHANGE_BLOCKS];
    double reach; /* of a change around its point, as a share of the point's depth */

} change_watch;

void changes_find(change_watch *watch, const relief_map *map, const lens *optics,
                  const pyramid *key, const pyramid *now, rigid key_from_now);

#endif
