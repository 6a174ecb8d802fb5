/* A square of rays, laid out so that loops over them become vector code. */
#ifndef ALIGHT_SUPPORT_TILE_H
#define ALIGHT_SUPPORT_TILE_H

#include "xyz.h"

#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__)
#define TILE_LOOP __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define TILE_LOOP
#endif

enum { TILE_SIDE = 16, TILE_RAYS = TILE_SIDE * TILE_SIDE };

typedef struct {
    float x[TILE_RAYS], y[TILE_RAYS], z[TILE_RAYS];
} tile_vectors;

typedef struct {
    int count;
    xyz origin_m;
    tile_vectors ray; /* unit */
    /* What each ray meets first. */
    float range_m[TILE_RAYS];
    tile_vectors normal;
    int cover[TILE_RAYS];
} tile;

#endif
