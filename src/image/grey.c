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

static inline uint8_t luma(const uint8_t *rgb) /* Rec. 601 */
{
    return (uint16_t)(77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8;
}

static inline void copy_row(const uint8_t *restrict row, alight_pixel_format format, int count,
                            uint8_t *restrict out)
{
    if (format == ALIGHT_RGB8) {
        for (ptrdiff_t x = 0; x < count; x++)
            out[x] = luma(row + 3 * x);
    } else {
        memcpy(out, row, count);
    }
}

static inline void halve_rows(const uint8_t *restrict upper, const uint8_t *restrict lower,
                              int count, uint8_t *restrict out)
{
    for (ptrdiff_t x = 0; x < count; x++)
        out[x] = (upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1] + 1) >> 2;
}

static inline void add_row(const uint8_t *restrict row, alight_pixel_format format, int count,
                           uint16_t *restrict sums)
{
    if (format == ALIGHT_RGB8) {
        for (ptrdiff_t x = 0; x < count; x++)
            sums[x] += luma(row + 3 * x);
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

static inline void average_rows(const alight_image *image, const uint8_t *first_row, int factor,
                                int width_px, uint8_t *out)
{
    const size_t pixel_bytes = image->format == ALIGHT_RGB8 ? 3 : 1;
    uint16_t sums[STRIP_PX];
    for (int x = 0; x < width_px; x += STRIP_PX / factor) {
        const int count = min_int(STRIP_PX / factor, width_px - x);
        memset(sums, 0, sizeof *sums * count * factor);
        for (int i = 0; i < factor; i++)
            add_row(first_row + image->stride_bytes * i + pixel_bytes * x * factor, image->format,
                    count * factor, sums);
        /* A constant factor lets the common cases vectorise. */
        if (factor == 2)
            fold_columns(sums, 2, count, out + x);
        else if (factor == 3)
            fold_columns(sums, 3, count, out + x);
        else if (factor == 4)
            fold_columns(sums, 4, count, out + x);
        else
            fold_columns(sums, factor, count, out + x);
    }
}

ALIGHT_VECTORISED grey grey_shrink(const alight_image *image, int factor, uint8_t *storage)
{
    const grey out = {storage, image->width_px / factor, image->height_px / factor};
    for (int y = 0; y < out.height_px; y++) {
        const uint8_t *row = image->pixels + image->stride_bytes * y * factor;
        if (factor == 1)
            copy_row(row, image->format, out.width_px, grey_row(out, y));
        else if (factor == 2 && image->format == ALIGHT_GREY8)
            halve_rows(row, row + image->stride_bytes, out.width_px, grey_row(out, y));
        else
            average_rows(image, row, factor, out.width_px, grey_row(out, y));
    }
    return out;
}
