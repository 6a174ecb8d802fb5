#include "image/grey.h"

#include "base/simd.h"
#include "base/vec.h"

#include <string.h>

int alight_shrink_factor(int width_px, int height_px)
{
    /* 1, 2, 3, 4, 6, 8, 12: a JPEG decoder does the powers of two in them almost for free. */
    int factor = 1;
    while ((int64_t)(width_px / factor) * (height_px / factor) > GREY_MAX_PIXELS)
        factor += factor < 4 ? 1 : factor / (factor % 3 ? 2 : 3);
    return factor;
}

enum { STRIP_PX = 2048 }; /* of input columns summed at a time */

static inline void add_row(const uint8_t *restrict row, alight_pixel_format format, int count,
                           uint16_t *restrict sums)
{
    if (format == ALIGHT_RGB8) {
        for (ptrdiff_t x = 0; x < count; x++) /* Rec. 601 luma */
            sums[x] +=
                (uint16_t)(77 * row[3 * x] + 150 * row[3 * x + 1] + 29 * row[3 * x + 2] + 128) >> 8;
    } else {
        for (int x = 0; x < count; x++)
            sums[x] += row[x];
    }
}

static inline void fold_columns(const uint16_t *restrict sums, int factor, int count,
                                uint8_t *restrict out)
{
    const float share = 1.0F / (float)(factor * factor);
    for (int x = 0; x < count; x++) {
        int sum = 0;
        for (int i = 0; i < factor; i++)
            sum += sums[x * factor + i];
        out[x] = (uint8_t)(int)((float)sum * share + 0.49F);
    }
}

ALIGHT_VECTORISED grey grey_shrink(const alight_image *image, int factor, uint8_t *storage)
{
    const grey out = {storage, image->width_px / factor, image->height_px / factor};
    const size_t pixel_bytes = image->format == ALIGHT_RGB8 ? 3 : 1;
    uint16_t sums[STRIP_PX];
    for (int y = 0; y < out.height_px; y++) {
        for (int x = 0; x < out.width_px; x += STRIP_PX / factor) {
            const int count = min_int(STRIP_PX / factor, out.width_px - x);
            memset(sums, 0, sizeof *sums * count * factor);
            for (int i = 0; i < factor; i++)
                add_row(image->pixels + image->stride_bytes * (y * factor + i) +
                            pixel_bytes * x * factor,
                        image->format, count * factor, sums);
            /* A constant factor lets the common cases vectorise. */
            if (factor == 1)
                fold_columns(sums, 1, count, grey_row(out, y) + x);
            else if (factor == 2)
                fold_columns(sums, 2, count, grey_row(out, y) + x);
            else if (factor == 3)
                fold_columns(sums, 3, count, grey_row(out, y) + x);
            else if (factor == 4)
                fold_columns(sums, 4, count, grey_row(out, y) + x);
            else
                fold_columns(sums, factor, count, grey_row(out, y) + x);
        }
    }
    return out;
}
