/* Searching a large picture in overlapping squares, and making one list of what they show. */
#ifndef ALIGHT_INFER_TILES_H
#define ALIGHT_INFER_TILES_H

#include "infer/boxes.h"

typedef struct {
    int width_px, height_px; /* of the picture */
    int side_px, columns, rows;
} tiling;

/* Neighbours share at least a quarter of a side. */
tiling tiling_make(int width_px, int height_px, int side_px);
alight_box tiling_tile(const tiling *grid, int index);

/* Zero is an empty one. Boxes are in the picture's pixels. */
typedef struct {
    box_list whole;
    box_list pieces, views; /* boxes that a tile's edge cuts, and for each what was in view */
} tile_finds;

/* A box found in view, which is a tile or the whole picture. */
void tile_finds_add(tile_finds *finds, const tiling *grid, alight_box view, scored_box box);

/* Leaves one box for each object in finds->whole, best first. False if memory ran out. */
bool tile_finds_merge(tile_finds *finds, float max_iou, int max_count);

void tile_finds_clear(tile_finds *finds);

#endif
