#include "image/pyramid.h"

#include "base/simd.h"

enum { REACH_PX = 3, BOX_PX = 2 * REACH_PX + 1 };

/* A difference from the surroundings of this many grey levels gives half the full output. */
static const float half_output_grey = 8.0F;

static inline const uint8_t *nearest_row(grey image, int y_px)
{
    return grey_row(image, clamp_int(y_px, 0, image.height_px - 1));
}

static inline void repeat_ends(uint16_t *row, int width_px)
{
    for (int i = 1; i <= REACH_PX; i++) {
        row[-i] = row[0];
        row[width_px - 1 + i] = row[width_px - 1];
    }
}

/* A 3x3 binomial blur less a 7x7 mean. */
ALIGHT_VECTORISED static void band_pass(grey plain, uint8_t *restrict out)
{
    const int width_px = plain.width_px;
    uint16_t narrow_row[GREY_MAX_SIDE_PX + BOX_PX] = {0}, wide_row[GREY_MAX_SIDE_PX + BOX_PX] = {0};
    uint16_t *narrow = narrow_row + REACH_PX, *wide = wide_row + REACH_PX;
    for (int y = -REACH_PX - 1; y < REACH_PX; y++)
        for (int x = 0; x < width_px; x++)
            wide[x] += nearest_row(plain, y)[x];
    for (int y = 0; y < plain.height_px; y++, out += width_px) {
        const uint8_t *above = nearest_row(plain, y - 1), *below = nearest_row(plain, y + 1);
        const uint8_t *leaving = nearest_row(plain, y - REACH_PX - 1);
        const uint8_t *entering = nearest_row(plain, y + REACH_PX), *row = grey_row(plain, y);
        for (int x = 0; x < width_px; x++) {
            narrow[x] = above[x] + 2 * row[x] + below[x];
            wide[x] += entering[x] - leaving[x];
        }
        repeat_ends(narrow, width_px);
        repeat_ends(wide, width_px);
        for (int x = 0; x < width_px; x++) {
            const uint16_t blur = narrow[x - 1] + 2 * narrow[x] + narrow[x + 1];
            uint16_t box = 0;
            for (int i = -REACH_PX; i <= REACH_PX; i++)
                box += wide[x + i];
            const float d = (float)blur * (1.0F / 16) - (float)box * (1.0F / (BOX_PX * BOX_PX));
            out[x] =
                (uint8_t)(int)(DETAIL_ZERO + 0.5F + 127.0F * d / (fabsf(d) + half_output_grey));
        }
    }
}

void pyramid_build(pyramid *detail, const alight_image *image, int factor, uint8_t *scratch)
{
    alight_image finer = *image;
    size_t used = 0;
    for (int level = 0; level < PYRAMID_LEVELS; level++) {
        const grey plain = grey_shrink(&finer, level ? 2 : factor, scratch + used);
        detail->levels[level] = (grey){detail->storage + used, plain.width_px, plain.height_px};
        band_pass(plain, detail->levels[level].pixels);
        used += (size_t)plain.width_px * plain.height_px;
        finer = (alight_image){plain.pixels, plain.width_px, plain.height_px, plain.width_px,
                               ALIGHT_GREY8};
    }
}
