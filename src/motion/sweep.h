/* Finds each cell's parallax to about a pixel, by semi-global matching (Hirschmuller, 2008) on the
 * signs of the detail at half size.
 *
 * The old picture comes warped onto the main plane. What is off that plane is then displaced along
 * a known direction, by an amount in proportion to one number per cell: its `rise`. */
#ifndef ALIGHT_MOTION_SWEEP_H
#define ALIGHT_MOTION_SWEEP_H

#include "motion/relief.h"

enum { SWEEP_STEPS = 64, SWEEP_PARTS = 3 };

/* The cheapest way to each step so far, less the cheapest of all; with a wall at both ends. */
typedef struct {
    uint8_t costs[SWEEP_STEPS + 2];
} sweep_path;

typedef struct {
    uint64_t signs[2][GREY_MAX_PIXELS / 4];
    uint8_t costs[RELIEF_MAX_CELLS][SWEEP_STEPS], totals[RELIEF_MAX_CELLS][SWEEP_STEPS];
    sweep_path columns[RELIEF_MAX_COLUMNS];
} sweep_memory;

typedef struct {
    grey new_half, old_half;
    int columns, rows;
    const uint8_t *states;                /* CELL_UNSEEN, as on the border, is passed over */
    const float *shift_x_px, *shift_y_px; /* at full size, for a rise of 1 */
    float lowest_rise, rise_step;
} sweep_task;

/* In this order. The task's pictures are needed only for the start. */
void sweep_start(const sweep_task *task, sweep_memory *memory);
void sweep_down(const sweep_task *task, sweep_memory *memory, int part); /* each in turn */
void sweep_up(const sweep_task *task, sweep_memory *memory, float *rises);

#endif
