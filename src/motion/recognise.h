/* Finds a key picture's features in another picture, with no guess of where they went. */
#ifndef ALIGHT_MOTION_RECOGNISE_H
#define ALIGHT_MOTION_RECOGNISE_H

#include "geometry/lens.h"
#include "motion/picture.h"

typedef struct {
    double turn_rad; /* of the picture's content, x toward y: tried first, never trusted */
    bool told;       /* whether turn_rad comes from telemetry */
    bool thorough;   /* try every turn and zoom, not only those near the hint */
} recognise_hint;

typedef struct {
    mat3 now_from_key;              /* homography of the main plane, good to a few pixels */
    int16_t partners[MAX_FEATURES]; /* for each key feature, one of now's or -1; unverified */
} recognition;

/* Both pictures need their features. */
bool recognise(const picture *key, const picture *now, const lens *optics, recognise_hint hint,
               recognition *found);

#endif
