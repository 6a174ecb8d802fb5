/* Ground that no longer looks as it did in the key picture. It needs no parallax, so it is what
 * contradicts the map in a hover: something has arrived, or left. */
#ifndef ALIGHT_MOTION_CHANGES_H
#define ALIGHT_MOTION_CHANGES_H

#include "geometry/lens.h"
#include "image/pyramid.h"
#include "motion/map.h"

enum {
    CHANGE_LEVEL = 1,
    CHANGE_BLOCK_PX = 8,
    CHANGE_BLOCK_AREA = CHANGE_BLOCK_PX * CHANGE_BLOCK_PX,
    MAX_CHANGE_BLOCKS = GREY_MAX_PIXELS / (16 * 16)
};

typedef struct {
    bool prepared; /* clear it when the key or the newest sheet changes */
    int block_count;
    uint8_t pixels[MAX_CHANGE_BLOCKS][CHANGE_BLOCK_AREA]; /* the key's, at CHANGE_LEVEL */
    /* The ground at each block's centre, a pixel right of it, and a pixel down: x, y and z. */
    double marks_key[3][3 * MAX_CHANGE_BLOCKS];
    int carried_count; /* the first points are from the key before, until a sheet has them */

    /* The result: */
    int count;
    vec3 points_key[2 * MAX_CHANGE_BLOCKS];
    double reach;   /* of a change around its point, as a share of the point's depth */
    unsigned epoch; /* counts changes_forget */
} change_watch;

void changes_find(change_watch *watch, const relief_map *map, const lens *optics,
                  const pyramid *key, const pyramid *now, rigid key_from_now);

/* Keeps what was just found, when this frame becomes the key. It would not be found again. */
void changes_carry(change_watch *watch, rigid key_from_now);

/* Drops the changes, though their causes may still be there. */
void changes_forget(change_watch *watch);

#endif
