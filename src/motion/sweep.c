#include "motion/sweep.h"

#include "base/simd.h"
#include "image/pyramid.h"

#include <string.h>

/* A path's cost stays under 64, so the sum of four fits a byte. */
enum { WORST_COST = 32, SLOPE_PENALTY = 6, JUMP_PENALTY = 30, WINDOW_PX = 8, EDGE = 128 };

/* For each pixel, the signs of the 8x8 window that ends at it. */
ALIGHT_VECTORISED static void gather_signs(grey level, uint64_t *restrict signs)
{
    uint8_t padded[GREY_MAX_SIDE_PX / 2 + WINDOW_PX] = {0}, across[GREY_MAX_SIDE_PX / 2];
    const int width_px = level.width_px;
    for (int y = 0; y < level.height_px; y++, signs += width_px) {
        memcpy(padded + WINDOW_PX - 1, grey_row(level, y), width_px);
        for (int x = 0; x < width_px; x++) {
            uint8_t bits = 0;
            for (int i = 0; i < WINDOW_PX; i++)
                bits |= padded[x + i] >= DETAIL_ZERO ? 1U << i : 0U;
            across[x] = bits;
        }
        for (int x = 0; x < width_px; x++)
            signs[x] = (y ? signs[x - width_px] << WINDOW_PX : 0) | across[x];
    }
}

static inline void cell_costs(const sweep_task *task, const sweep_memory *memory, int column,
                              int row, uint8_t *restrict costs)
{
    const int cell = row * task->columns + column, width_px = task->new_half.width_px;
    const int x_px = min_int(2 * column + 3, width_px - 1);
    const int y_px = min_int(2 * row + 3, task->new_half.height_px - 1);
    const float dx = 0.5F * task->shift_x_px[cell], dy = 0.5F * task->shift_y_px[cell];
    const float last_x = (float)width_px - 1.0F, last_y = (float)task->new_half.height_px - 1.0F;
    int32_t places[SWEEP_STEPS];
    for (int k = 0; k < SWEEP_STEPS; k++) {
        const float rise = task->lowest_rise + (float)k * task->rise_step;
        places[k] = (int)clamp_float((float)y_px + 0.5F + rise * dy, 0.0F, last_y) * width_px +
                    (int)clamp_float((float)x_px + 0.5F + rise * dx, 0.0F, last_x);
    }
    const uint64_t signs = memory->signs[0][y_px * width_px + x_px];
#pragma GCC unroll 8
    for (int k = 0; k < SWEEP_STEPS; k++)
        costs[k] = (uint8_t)__builtin_popcountll(signs ^ memory->signs[1][places[k]]);
}

ALIGHT_VECTORISED static void find_costs(const sweep_task *task, sweep_memory *memory)
{
    for (int row = 0, cell = 0; row < task->rows; row++)
        for (int column = 0; column < task->columns; column++, cell++)
            if (task->states[cell] != CELL_UNSEEN)
                cell_costs(task, memory, column, row, memory->costs[cell]);
}

/* The cheapest way to each step so far, less the cheapest of all; with a wall at both ends. */
typedef struct {
    uint8_t costs[SWEEP_STEPS + 2];
} path;

static inline uint8_t min_byte(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static inline void path_restart(path *way)
{
    memset(way->costs, 0, sizeof way->costs);
    way->costs[0] = way->costs[SWEEP_STEPS + 1] = EDGE;
}

static inline void path_advance(path *restrict way, const uint8_t *restrict costs,
                                uint8_t *restrict totals)
{
    uint8_t next[SWEEP_STEPS], least = UINT8_MAX;
#pragma GCC unroll 1
    for (int k = 0; k < SWEEP_STEPS; k++) {
        const uint8_t sloped = min_byte(way->costs[k], way->costs[k + 2]) + SLOPE_PENALTY;
        next[k] = min_byte(costs[k], WORST_COST) +
                  min_byte(min_byte(way->costs[k + 1], sloped), JUMP_PENALTY);
        least = min_byte(least, next[k]);
    }
    for (int k = 0; k < SWEEP_STEPS; k++) {
        way->costs[k + 1] = next[k] - least;
        totals[k] += next[k];
    }
}

/* Walks the paths from the left and from above, or from the right and from below. */
ALIGHT_VECTORISED static void add_paths(const sweep_task *task, sweep_memory *memory, int direction)
{
    path along, across[RELIEF_MAX_COLUMNS];
    int cell = direction > 0 ? 0 : task->columns * task->rows - 1;
    for (int row = 0; row < task->rows; row++) {
        for (int column = 0; column < task->columns; column++, cell += direction) {
            const bool unseen = task->states[cell] == CELL_UNSEEN;
            if (unseen || column == 0)
                path_restart(&along);
            if (unseen || row == 0)
                path_restart(&across[column]);
            if (unseen)
                continue;
            if (direction > 0)
                memset(memory->totals[cell], 0, SWEEP_STEPS);
            path_advance(&along, memory->costs[cell], memory->totals[cell]);
            path_advance(&across[column], memory->costs[cell], memory->totals[cell]);
        }
    }
}

/* Sign costs rise in a V around the match, which gives the fraction of a step. */
static inline float cheapest_step(const uint8_t *totals)
{
    uint16_t ranked = UINT16_MAX;
#pragma GCC unroll 1
    for (int k = 0; k < SWEEP_STEPS; k++) {
        const uint16_t rank = (uint16_t)(totals[k] << 8 | k);
        ranked = rank < ranked ? rank : ranked;
    }
    const int k = clamp_int(ranked & 255, 1, SWEEP_STEPS - 2);
    const int steepest = max_int(max_int(totals[k - 1], totals[k + 1]) - totals[k], 1);
    return (float)k + clamp_float(0.5F * (float)(totals[k - 1] - totals[k + 1]) / (float)steepest,
                                  -0.5F, 0.5F);
}

ALIGHT_VECTORISED void sweep_rises(const sweep_task *task, sweep_memory *memory, float *rises)
{
    gather_signs(task->new_half, memory->signs[0]);
    gather_signs(task->old_half, memory->signs[1]);
    find_costs(task, memory);
    add_paths(task, memory, 1);
    add_paths(task, memory, -1);
    for (int cell = 0; cell < task->columns * task->rows; cell++)
        rises[cell] =
            task->states[cell] == CELL_UNSEEN
                ? 0.0F
                : task->lowest_rise + task->rise_step * cheapest_step(memory->totals[cell]);
}
