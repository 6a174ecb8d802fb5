#include "motion/correlate.h"

#include "base/simd.h"
#include "image/pyramid.h"

#include <string.h>

typedef float pixel_columns[SUM_KINDS][GREY_MAX_SIDE_PX];

static inline void add_pixel_row(const uint8_t *restrict a, const uint8_t *restrict b, int width_px,
                                 const float *restrict half_x, const float *restrict half_y,
                                 pixel_columns sums)
{
    for (int x = 1; x < width_px - 1; x++) {
        const float va = (float)(a[x] - DETAIL_ZERO), vb = (float)(b[x] - DETAIL_ZERO);
        const float da = (float)(a[x + 1] - a[x - 1]) * half_x[x] +
                         (float)(a[x + width_px] - a[x - width_px]) * half_y[x];
        const float db = (float)(b[x + 1] - b[x - 1]) * half_x[x] +
                         (float)(b[x + width_px] - b[x - width_px]) * half_y[x];
        sums[SUM_NEW][x] += va * va;
        sums[SUM_OLD][x] += vb * vb;
        sums[SUM_SHARED][x] += va * vb;
        sums[SUM_STIFFNESS][x] += da * db;
        sums[SUM_PULL][x] += (va - vb) * (da + db) * 0.5F;
    }
}

/* Sums the pixels between four nodes, at the index of the top left one. */
static inline void sum_blocks(grey new_image, grey old_image, int columns, int row,
                              const float *shift_x_px, const float *shift_y_px,
                              float (*blocks)[RELIEF_MAX_CELLS])
{
    pixel_columns sums;
    float half_x[GREY_MAX_SIDE_PX], half_y[GREY_MAX_SIDE_PX];
    const int first = row * columns, width_px = new_image.width_px;
    for (int column = 0; column < columns - 1; column++) {
        for (int k = 0; k < MESH_PITCH_PX; k++) {
            const int cell = first + column, x = column * MESH_PITCH_PX + k;
            half_x[x] = 0.25F * (shift_x_px[cell] + shift_x_px[cell + columns + 1]);
            half_y[x] = 0.25F * (shift_y_px[cell] + shift_y_px[cell + columns + 1]);
        }
    }
    for (int kind = 0; kind < SUM_KINDS; kind++)
        memset(sums[kind], 0, width_px * sizeof(float));
    for (int k = 0; k < MESH_PITCH_PX; k++) {
        const int y = clamp_int(row * MESH_PITCH_PX + k, 1, new_image.height_px - 2);
        add_pixel_row(grey_row(new_image, y), grey_row(old_image, y), width_px, half_x, half_y,
                      sums);
    }
    for (int kind = 0; kind < SUM_KINDS; kind++) {
        for (ptrdiff_t column = 0; column < columns - 1; column++) {
            const float *four = sums[kind] + column * MESH_PITCH_PX;
            blocks[kind][first + column] = (four[0] + four[1]) + (four[2] + four[3]);
        }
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
        add_fours(sums->wide[kind], sums->narrow[kind], grid, grid.columns + 1, 1);
        add_fours(sums->narrow[kind], sums->wide[kind], grid, grid.columns + 1, 2);
    }
}
