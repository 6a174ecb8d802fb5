/* Splits a relief into regions that are each one plane. */
#ifndef ALIGHT_MOTION_REGIONS_H
#define ALIGHT_MOTION_REGIONS_H

#include "geometry/plane.h"
#include "motion/relief.h"

#include <string.h>

enum { NO_REGION = 255, MAX_REGIONS = 250 };

typedef struct {
    float x[RELIEF_MAX_CELLS], y[RELIEF_MAX_CELLS];                   /* each cell's ideal point */
    float gradient_x[RELIEF_MAX_CELLS], gradient_y[RELIEF_MAX_CELLS]; /* of inverse depth, or NAN */
    float ranks[RELIEF_MAX_CELLS];
    int32_t queue[RELIEF_MAX_CELLS];
    uint8_t seed_passes[RELIEF_MAX_CELLS]; /* the first in which a cell may start a region */
    uint8_t choices[RELIEF_MAX_CELLS];
    plane_sums sums[MAX_REGIONS];
    vec3 planes[MAX_REGIONS];
    bool touching[MAX_REGIONS][MAX_REGIONS];
} regions_memory;

/* Labels each cell with its region, largest first, or NO_REGION, and returns their number, at most
 * ALIGHT_MAX_SURFACES. A cell may be off its plane by tolerance (a length) and by its own noise.
 */
int regions_find(const relief *ground, double tolerance, regions_memory *memory, uint8_t *labels);

/* Splits them along shallow creases, with the same memory, and ranks them again. */
int regions_split(const relief *ground, regions_memory *memory, uint8_t *labels, int count);

/* The first cell after this one with another label, or `end`. */
static inline int region_run_end(const uint8_t *labels, int cell, int end)
{
    const uint8_t label = labels[cell];
    const uint64_t eight = label * UINT64_C(0x0101010101010101);
    while (cell + 8 <= end && memcmp(labels + cell, &eight, sizeof eight) == 0)
        cell += 8;
    while (cell < end && labels[cell] == label)
        cell++;
    return cell;
}

/* Whether the four cells `lag` away have this cell's label. */
static inline bool region_surrounds(const uint8_t *labels, int cell, int columns, int lag)
{
    ASSUME(cell - lag >= 0 && cell - lag * columns >= 0);
    const uint8_t label = labels[cell];
    return labels[cell - lag] == label && labels[cell + lag] == label &&
           labels[cell - lag * columns] == label && labels[cell + lag * columns] == label;
}

#endif
