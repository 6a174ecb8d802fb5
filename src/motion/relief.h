/* The relief that one pair of pictures shows, on a grid of cells over the newer picture.
 *
 * The grid is that of a pinhole camera with the lens's focal length, so its rays are regular. A
 * cell is a node of the warping mesh, and is measured on the 8 by 8 pixels around it. */
#ifndef ALIGHT_MOTION_RELIEF_H
#define ALIGHT_MOTION_RELIEF_H

#include "base/vec.h"
#include "image/warp.h"

enum {
    RELIEF_MAX_COLUMNS = GREY_MAX_SIDE_PX / MESH_PITCH_PX + 1,
    RELIEF_MAX_CELLS = GREY_MAX_PIXELS / (MESH_PITCH_PX * MESH_PITCH_PX) + 2 * RELIEF_MAX_COLUMNS
};

typedef enum {
    CELL_UNSEEN,    /* not in both pictures, or without parallax */
    CELL_VAGUE,     /* matched, with so little parallax that only many together give a depth */
    CELL_BLANK,     /* no texture to match */
    CELL_UNMATCHED, /* texture that the other picture lacks: hidden, moving or ragged */
    CELL_MEASURED,
    CELL_CHANGED /* contradicted since */
} cell_state;

typedef struct {
    int columns, rows;
    vec2 first;   /* the ideal point of cell 0 */
    double pitch; /* ideal distance between cells */
} cell_grid;

typedef struct {
    cell_grid grid;
    float nearest_ratio; /* the most that a measured inverse depth is, over the main plane's */
    uint8_t states[RELIEF_MAX_CELLS];
    float inverse_depths[RELIEF_MAX_CELLS], sigmas[RELIEF_MAX_CELLS]; /* where measured or vague */
    uint8_t likeness_percent[RELIEF_MAX_CELLS]; /* the correlation of its own window */
} relief;

/* Neighbouring cells share pixels: this many make one independent measurement. */
#define CELLS_PER_SAMPLE 4.0

/* A cell whose deviation is a larger share of its depth could hide a car, from the heights at which
 * sites are chosen. */
#define PRECISE_RELATIVE_SIGMA 0.008F

static inline vec2 cell_ideal(cell_grid grid, int column, int row)
{
    return (vec2){grid.first.x + column * grid.pitch, grid.first.y + row * grid.pitch};
}

static inline vec2 cell_ideal_at(cell_grid grid, int cell)
{
    return cell_ideal(grid, cell % grid.columns, cell / grid.columns);
}

/* The nearest cell, or -1 outside the grid. */
static inline int cell_at(cell_grid grid, vec2 ideal)
{
    const double column = (ideal.x - grid.first.x) / grid.pitch + 0.5;
    const double row = (ideal.y - grid.first.y) / grid.pitch + 0.5;
    const bool inside = column >= 0 && row >= 0 && column < grid.columns && row < grid.rows;
    return inside ? (int)row * grid.columns + (int)column : -1;
}

static inline vec3 relief_point(const relief *ground, int cell)
{
    return vec3_scale(vec2_ray(cell_ideal_at(ground->grid, cell)),
                      1.0 / ground->inverse_depths[cell]);
}

#endif
