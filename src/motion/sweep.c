#include "motion/sweep.h"

#include "base/simd.h"
#include "image/pyramid.h"

#include <string.h>

/* A path's cost stays under 64, so the sum of four fits a byte. */
enum { WORST_COST = 32, SLOPE_PENALTY = 6, JUMP_PENALTY = 30, WINDOW_PX = 8, EDGE = 128 };

/* Rows are walked this many at a time, so that no step waits for the one before. */
enum { BAND_ROWS = 8 };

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

/* Where the window of a cell's own pixels ends. */
static inline int window_end(int cell_place, int side_px)
{
    return min_int(2 * cell_place + 3, side_px - 1);
}

/* The old picture's window for each step. */
static inline void find_places(const sweep_task *task, int column, int row,
                               uint32_t *restrict places)
{
    const int cell = row * task->columns + column;
    const int width_px = task->new_half.width_px, height_px = task->new_half.height_px;
    const float x_px = (float)window_end(column, width_px) + 0.5F, last_x = (float)width_px - 1.0F;
    const float y_px = (float)window_end(row, height_px) + 0.5F, last_y = (float)height_px - 1.0F;
    const float dx = 0.5F * task->shift_x_px[cell], dy = 0.5F * task->shift_y_px[cell];
    for (int k = 0; k < SWEEP_STEPS; k++) {
        const float rise = task->lowest_rise + (float)k * task->rise_step;
        places[k] = (int)clamp_float(y_px + rise * dy, 0.0F, last_y) * width_px +
                    (int)clamp_float(x_px + rise * dx, 0.0F, last_x);
    }
}

/* Places are found for a batch of cells first, so that no load waits for its address. */
static inline void find_costs(const sweep_task *task, sweep_memory *memory, int row)
{
    enum { BATCH = 16 };
    ALIGHT_ALIGNED uint32_t places[BATCH][SWEEP_STEPS];
    const int first = row * task->columns, width_px = task->new_half.width_px;
    const uint64_t *new_signs =
        memory->signs[0] + (ptrdiff_t)window_end(row, task->new_half.height_px) * width_px;
    for (int left = 0; left < task->columns; left += BATCH) {
        int seen[BATCH], count = 0;
        for (int column = left; column < min_int(left + BATCH, task->columns); column++) {
            if (task->states[first + column] == CELL_UNSEEN)
                continue;
            find_places(task, column, row, places[count]);
            seen[count++] = column;
        }
        for (int i = 0; i < count; i++) {
            const uint64_t signs = new_signs[window_end(seen[i], width_px)];
            uint8_t *costs = memory->costs[first + seen[i]];
#pragma GCC unroll 16
            for (int k = 0; k < SWEEP_STEPS; k++)
                costs[k] = (uint8_t)__builtin_popcountll(signs ^ memory->signs[1][places[i][k]]);
        }
    }
}

static inline uint8_t min_byte(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static inline void path_restart(sweep_path *way)
{
    memset(way->costs, 0, sizeof way->costs);
    way->costs[0] = way->costs[SWEEP_STEPS + 1] = EDGE;
}

static inline void path_advance(sweep_path *restrict way, const uint8_t *restrict costs,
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

static inline void visit(const sweep_task *task, sweep_memory *memory, int cell, sweep_path *way)
{
    if (task->states[cell] == CELL_UNSEEN)
        path_restart(way);
    else
        path_advance(way, memory->costs[cell], memory->totals[cell]);
}

/* Finds the costs of some rows, and walks the paths from above, from the left and from the right.
 */
static inline void sweep_band(const sweep_task *task, sweep_memory *memory, int top, int bottom)
{
    const int columns = task->columns;
    for (int row = top, cell = top * columns; row < bottom; row++) {
        find_costs(task, memory, row);
        for (int column = 0; column < columns; column++, cell++) {
            memset(memory->totals[cell], 0, SWEEP_STEPS);
            visit(task, memory, cell, &memory->columns[column]);
        }
    }
    sweep_path rightward[BAND_ROWS] = {0}, leftward[BAND_ROWS] = {0};
    for (int column = 0; column < columns; column++) {
        for (int row = top; row < bottom; row++) {
            visit(task, memory, row * columns + column, &rightward[row - top]);
            visit(task, memory, (row + 1) * columns - 1 - column, &leftward[row - top]);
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

void sweep_start(const sweep_task *task, sweep_memory *memory)
{
    gather_signs(task->new_half, memory->signs[0]);
    gather_signs(task->old_half, memory->signs[1]);
}

ALIGHT_VECTORISED void sweep_down(const sweep_task *task, sweep_memory *memory, int part)
{
    const sweep_task local = *task;
    const int end = local.rows * (part + 1) / SWEEP_PARTS;
    for (int top = local.rows * part / SWEEP_PARTS; top < end; top += BAND_ROWS)
        sweep_band(&local, memory, top, min_int(top + BAND_ROWS, end));
}

ALIGHT_VECTORISED void sweep_up(const sweep_task *task, sweep_memory *memory, float *rises)
{
    const sweep_task local = *task;
    for (int first = (local.rows - 1) * local.columns; first >= 0; first -= local.columns) {
        for (int column = local.columns - 1; column >= 0; column--)
            visit(&local, memory, first + column, &memory->columns[column]);
        for (int cell = first; cell < first + local.columns; cell++)
            rises[cell] =
                local.states[cell] == CELL_UNSEEN
                    ? 0.0F
                    : local.lowest_rise + local.rise_step * cheapest_step(memory->totals[cell]);
    }
}
