#include "motion/correlate.h"

#include "base/simd.h"
#include "image/pyramid.h"

#include <string.h>

typedef struct {
    float of[SUM_KINDS][GREY_MAX_SIDE_PX + 16]; /* the spare keeps rows out of one cache set */
} column_sums;

/* Sums four rows of pixels. a and b point at the first, and have a row above and one below. */
static inline void sum_columns(const uint8_t *restrict a, const uint8_t *restrict b,
                               ptrdiff_t width_px, const float *restrict half_x,
                               const float *restrict half_y, column_sums *restrict out)
{
    for (ptrdiff_t x = 0; x < width_px; x++) {
        float aa = 0.0F, bb = 0.0F, ab = 0.0F, stiffness = 0.0F, pull = 0.0F;
#pragma GCC unroll 4
        for (int k = 0; k < MESH_PITCH_PX; k++) {
            const ptrdiff_t i = x + k * width_px;
            const float va = (float)(a[i] - DETAIL_ZERO), vb = (float)(b[i] - DETAIL_ZERO);
            const float da = (float)(a[i + 1] - a[i - 1]) * half_x[x] +
                             (float)(a[i + width_px] - a[i - width_px]) * half_y[x];
            const float db = (float)(b[i + 1] - b[i - 1]) * half_x[x] +
                             (float)(b[i + width_px] - b[i - width_px]) * half_y[x];
            aa += va * va;
            bb += vb * vb;
            ab += va * vb;
            stiffness += da * db;
            pull += (va - vb) * (da + db);
        }
        out->of[SUM_NEW][x] = aa;
        out->of[SUM_OLD][x] = bb;
        out->of[SUM_SHARED][x] = ab;
        out->of[SUM_STIFFNESS][x] = stiffness;
        out->of[SUM_PULL][x] = 0.5F * pull;
    }
}

/* Sums the pixels between four nodes, at the index of the top left one. */
static inline void sum_blocks(grey new_image, grey old_image, int columns, int row,
                              const float *restrict shift_x_px, const float *restrict shift_y_px,
                              float (*restrict blocks)[RELIEF_MAX_CELLS])
{
    column_sums sums;
    float half_x[GREY_MAX_SIDE_PX] = {0}, half_y[GREY_MAX_SIDE_PX] = {0};
    const ptrdiff_t first = (ptrdiff_t)row * columns;
    for (ptrdiff_t column = 0; column < columns - 1; column++) {
        for (int k = 0; k < MESH_PITCH_PX; k++) {
            const ptrdiff_t cell = first + column, x = column * MESH_PITCH_PX + k;
            half_x[x] = 0.25F * (shift_x_px[cell] + shift_x_px[cell + columns + 1]);
            half_y[x] = 0.25F * (shift_y_px[cell] + shift_y_px[cell + columns + 1]);
        }
    }
    const int y = clamp_int(row * MESH_PITCH_PX, 1, new_image.height_px - 1 - MESH_PITCH_PX);
    sum_columns(grey_row(new_image, y), grey_row(old_image, y), new_image.width_px, half_x, half_y,
                &sums);
    for (int kind = 0; kind < SUM_KINDS; kind++) {
        for (ptrdiff_t column = 0; column < columns - 1; column++) {
            const float *four = sums.of[kind] + column * MESH_PITCH_PX;
            blocks[kind][first + column] = (four[0] + four[1]) + (four[2] + four[3]);
        }
        blocks[kind][first + columns - 1] = 0.0F;
    }
}

/* out[cell] is the sum of in[] at cell - back and at `apart` further right, down, and both. */
static inline void add_fours(const float *restrict in, float *restrict out, cell_grid grid,
                             int back, int apart)
{
    const int columns = grid.columns, down = apart * columns;
    for (int cell = back; cell < columns * grid.rows - columns - 1; cell++)
        out[cell] = (in[cell - back] + in[cell - back + apart]) +
                    (in[cell - back + down] + in[cell - back + down + apart]);
}

ALIGHT_VECTORISED void correlate_windows(grey new_image, grey old_image, cell_grid grid,
                                         const float *shift_x_px, const float *shift_y_px,
                                         window_sums *sums)
{
    for (int row = 0; row < grid.rows - 1; row++)
        sum_blocks(new_image, old_image, grid.columns, row, shift_x_px, shift_y_px, sums->wide);
    for (int kind = 0; kind < SUM_KINDS; kind++) {
        memset(sums->wide[kind] + (ptrdiff_t)(grid.rows - 1) * grid.columns, 0,
               grid.columns * sizeof(float));
        add_fours(sums->wide[kind], sums->narrow[kind], grid, grid.columns + 1, 1);
        add_fours(sums->narrow[kind], sums->wide[kind], grid, grid.columns + 1, 2);
    }
}
