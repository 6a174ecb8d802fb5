#include "motion/picture.h"

#include "base/simd.h"

#include <string.h>

enum { MAX_LEVEL_SIDE_PX = GREY_MAX_SIDE_PX >> FEATURE_LEVEL, WEAKEST_BLOB = 60 };

typedef struct {
    feature point;
    int strength;
} blob;

/* The determinant of the Hessian: large on spots of either sign, nothing along edges and rows. */
static inline void blob_strengths(grey level, int y, int32_t *restrict out)
{
    const uint8_t *row = grey_row(level, y);
    const uint8_t *up = grey_row(level, y - 1), *down = grey_row(level, y + 1);
    const uint8_t *far_up = grey_row(level, y - 2), *far_down = grey_row(level, y + 2);
    for (int x = 2; x < level.width_px - 2; x++) {
        const int xx = row[x - 2] + row[x + 2] - 2 * row[x];
        const int yy = far_up[x] + far_down[x] - 2 * row[x];
        const int xy = up[x - 1] + down[x + 1] - up[x + 1] - down[x - 1];
        out[x] = xx * yy - xy * xy;
    }
}

/* The strongest peak in each tile. A rank holds the strength above the rows that are left in the
 * tile, so that the greatest in a column is the first of the strongest. */
ALIGHT_VECTORISED static void strongest_in_tiles(grey level, int tile_px, int columns, blob *tiles)
{
    int32_t strengths[3][MAX_LEVEL_SIDE_PX] = {{0}}, ranks[MAX_LEVEL_SIDE_PX] = {0};
    const int first = FEATURE_MARGIN_PX;
    const int end_x = level.width_px - first, end_y = level.height_px - first;
    for (int y = first - 2; y < end_y; y++) {
        blob_strengths(level, y + 1, strengths[(y + 1) % 3]);
        if (y < first)
            continue;
        const int32_t *up = strengths[(y - 1) % 3], *row = strengths[y % 3];
        const int32_t *down = strengths[(y + 1) % 3];
        const int rows_left = tile_px - 1 - (y - first) % tile_px;
        for (int x = first; x < end_x; x++) {
            const int around = max_int(max_int(row[x - 1], row[x + 1]), max_int(up[x], down[x]));
            ranks[x] = max_int(ranks[x], row[x] >= around ? row[x] * 256 + rows_left : 0);
        }
        if (rows_left > 0 && y < end_y - 1)
            continue;
        blob *tile = tiles + (ptrdiff_t)((y - first) / tile_px) * columns;
        for (int left = first; left < end_x; left += tile_px, tile++) {
            int best = left;
            for (int x = left + 1; x < min_int(left + tile_px, end_x); x++)
                best = ranks[x] > ranks[best] ? x : best;
            *tile = (blob){{(int16_t)best, (int16_t)(y + rows_left - ranks[best] % 256)},
                           ranks[best] / 256};
        }
        memset(ranks, 0, sizeof ranks);
    }
}

static void take(picture *image, blob *tile)
{
    if (tile->strength >= WEAKEST_BLOB)
        image->features[image->feature_count++] = tile->point;
    tile->strength = 0;
}

void picture_find_features(picture *image)
{
    if (image->has_features)
        return;
    const grey level = image->detail.levels[FEATURE_LEVEL];
    const int width_px = level.width_px - 2 * FEATURE_MARGIN_PX;
    const int height_px = level.height_px - 2 * FEATURE_MARGIN_PX;
    int tile_px = 3, columns = 0, rows = 0;
    do { /* an even number of tiles each way */
        tile_px++;
        columns = (width_px + 2 * tile_px - 1) / (2 * tile_px) * 2;
        rows = (height_px + 2 * tile_px - 1) / (2 * tile_px) * 2;
    } while (columns * rows > MAX_FEATURES * 7 / 8);
    blob tiles[MAX_FEATURES];
    memset(tiles, 0, sizeof tiles);
    strongest_in_tiles(level, tile_px, columns, tiles);

    image->has_features = true;
    image->feature_count = 0;
    for (int row = 0; row < rows; row += 2) {
        for (int column = 0; column < columns; column += 2) {
            blob *best = &tiles[row * columns + column];
            for (int i = 1; i < 4; i++) {
                blob *other = &tiles[(row + i / 2) * columns + column + i % 2];
                best = other->strength > best->strength ? other : best;
            }
            take(image, best);
        }
    }
    image->leading_count = image->feature_count;
    for (int i = 0; i < rows * columns; i++)
        take(image, &tiles[i]);
}
