#include "evaluate/baselines/ncc.h"

#include "base/simd.h"
#include "base/vec.h"

#include <glib.h>
#include <string.h>

/* A block of scores stays in registers, and each pixel that is loaded serves all its rows. */
enum { BLOCK_ROWS = 4, BLOCK_COLUMNS = 32, MID_GREY = 128 };

/* Under this variance, in grey levels squared, a window holds only rounding. */
static const float least_variance = 0.25F;

struct ncc {
    int width_px, height_px;
    /* The patch with zero mean and unit length, as [picture's row][column][block's row]. */
    float *weights;
    GArray *levels, *scores, *sums;
};

ncc *ncc_new(grey patch)
{
    const int area = patch.width_px * patch.height_px;
    double sum = 0, spread = 0;
    for (int i = 0; i < area; i++)
        sum += patch.pixels[i];
    for (int i = 0; i < area; i++)
        spread += square(patch.pixels[i] - sum / area);
    if (spread < (double)least_variance * area)
        return NULL;
    ncc *matcher = g_new(ncc, 1);
    *matcher = (ncc){
        patch.width_px,
        patch.height_px,
        g_new0(float, (gsize)(patch.height_px + BLOCK_ROWS - 1) * patch.width_px * BLOCK_ROWS),
        g_array_new(FALSE, TRUE, sizeof(float)),
        g_array_new(FALSE, TRUE, sizeof(float)),
        g_array_new(FALSE, TRUE, sizeof(int32_t))};
    for (int i = 0; i < area; i++)
        for (int row = 0; row < BLOCK_ROWS; row++)
            matcher->weights[(i + row * patch.width_px) * BLOCK_ROWS + row] =
                (float)((patch.pixels[i] - sum / area) / sqrt(spread));
    return matcher;
}

void ncc_free(ncc *matcher)
{
    if (!matcher)
        return;
    g_free(matcher->weights);
    g_array_unref(matcher->levels);
    g_array_unref(matcher->scores);
    g_array_unref(matcher->sums);
    g_free(matcher);
}

/* At least count elements, all of them finite numbers. */
static void *room_for(GArray *array, int count)
{
    if (array->len < (guint)count)
        g_array_set_size(array, (guint)count);
    return array->data;
}

ALIGHT_VECTORISED static void multiply_block(const ncc *matcher, const float *restrict levels,
                                             ptrdiff_t stride, float *restrict out)
{
    float sums[BLOCK_ROWS][BLOCK_COLUMNS] = {{0}};
    const float *weights = matcher->weights;
    for (int y = 0; y < matcher->height_px + BLOCK_ROWS - 1; y++, levels += stride)
        for (int x = 0; x < matcher->width_px; x++, weights += BLOCK_ROWS)
#pragma GCC unroll 4
            for (int row = 0; row < BLOCK_ROWS; row++)
#pragma GCC unroll 8
                for (int i = 0; i < BLOCK_COLUMNS; i++)
                    sums[row][i] += weights[row] * levels[x + i];
    for (int row = 0; row < BLOCK_ROWS; row++)
        memcpy(out + row * stride, sums[row], sizeof sums[row]);
}

static inline void add_row(const uint8_t *restrict row, int count, int sign, int32_t *restrict sums,
                           int32_t *restrict squares)
{
    for (int x = 0; x < count; x++) {
        sums[x] += sign * row[x];
        squares[x] += sign * row[x] * row[x];
    }
}

static inline void slide(const int32_t *restrict columns, int width, int count,
                         int32_t *restrict windows)
{
    int32_t sum = 0;
    for (int x = 0; x < width - 1; x++)
        sum += columns[x];
    for (int x = 0; x < count; x++) {
        windows[x] = sum + columns[x + width - 1];
        sum += columns[x + width - 1] - columns[x];
    }
}

/* Divides by each window's own length, from sums in whole numbers so that nothing cancels. */
ALIGHT_VECTORISED static void normalise(const ncc *matcher, grey image, ncc_map map, int32_t *work,
                                        float *restrict scores)
{
    const int width_px = image.width_px, area = matcher->width_px * matcher->height_px;
    int32_t *sums = work, *squares = sums + width_px;
    int32_t *window_sums = squares + width_px, *window_squares = window_sums + width_px;
    const double per_pixel = 1.0 / area;
    const float least_spread = least_variance * (float)area;
    memset(work, 0, sizeof *work * 2 * width_px);
    for (int y = 0; y < matcher->height_px - 1; y++)
        add_row(grey_row(image, y), width_px, 1, sums, squares);
    for (int y = 0; y < map.rows; y++, scores += map.stride) {
        add_row(grey_row(image, y + matcher->height_px - 1), width_px, 1, sums, squares);
        slide(sums, matcher->width_px, map.columns, window_sums);
        slide(squares, matcher->width_px, map.columns, window_squares);
        for (int x = 0; x < map.columns; x++) {
            const float spread = (float)(window_squares[x] - square(window_sums[x]) * per_pixel);
            const float score = scores[x] / sqrtf(max_float(spread, least_spread));
            scores[x] = spread > least_spread ? min_float(score, 1) : 0;
        }
        add_row(grey_row(image, y), width_px, -1, sums, squares);
    }
}

ALIGHT_VECTORISED static void widen(grey image, int stride, float *restrict levels)
{
    for (int y = 0; y < image.height_px; y++)
        for (int x = 0; x < image.width_px; x++)
            levels[y * stride + x] = (float)(grey_row(image, y)[x] - MID_GREY);
}

ncc_map ncc_correlate(ncc *matcher, grey image)
{
    const int stride = image.width_px + BLOCK_COLUMNS,
              size = stride * (image.height_px + BLOCK_ROWS);
    float *levels = room_for(matcher->levels, size), *scores = room_for(matcher->scores, size);
    const ncc_map map = {scores, image.width_px - matcher->width_px + 1,
                         image.height_px - matcher->height_px + 1, stride};
    widen(image, stride, levels);
    for (int y = 0; y < map.rows; y += BLOCK_ROWS)
        for (int x = 0; x < map.columns; x += BLOCK_COLUMNS)
            multiply_block(matcher, levels + y * stride + x, stride, scores + y * stride + x);
    normalise(matcher, image, map, room_for(matcher->sums, 4 * image.width_px), scores);
    return map;
}
