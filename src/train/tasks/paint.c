#include "train/tasks/paint.h"

#include "base/simd.h"

#include <string.h>

enum { RUN_PX = 256 };

const tint tint_none = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 0};

/* Hue is a turn about the grey axis, and saturation the distance from it. */
tint tint_draw(const tint_range *range, random_stream *random)
{
    const double hue_rad = random_uniform(random, -1, 1) * range->hue_deg * M_PI / 180;
    const double saturation = 1 + random_uniform(random, -1, 1) * range->saturation;
    const double contrast = 1 + random_uniform(random, -1, 1) * range->contrast;
    const double gain = exp2(random_uniform(random, -1, 1) * range->stops);
    const double along = saturation * cos(hue_rad), around = saturation * sin(hue_rad) / sqrt(3);
    const double by_distance[3] = {along, -around, around}, middle_level = 110;
    tint drawn = {.offset = (float)(gain * (1 - contrast) * middle_level)};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            drawn.matrix[row][column] =
                (float)(gain * contrast * ((1 - along) / 3 + by_distance[(column - row + 3) % 3]));
    return drawn;
}

/* Up to RUN_PX pixels of a row. Only the loads and the stores are left unvectorised. */
static inline void paint_run(const alight_image *source, vec2 start, vec2 step, const tint colour,
                             int count, uint8_t *restrict out)
{
    int32_t upper[RUN_PX], lower[RUN_PX];
    float right_shares[RUN_PX], lower_shares[RUN_PX];
    const float last_x = (float)(source->width_px - 1), last_y = (float)(source->height_px - 1);
    const float x0 = (float)start.x, y0 = (float)start.y, dx = (float)step.x, dy = (float)step.y;
    const int32_t stride = (int32_t)source->stride_bytes;
    for (int i = 0; i < count; i++) {
        const float x = clamp_float(x0 + dx * (float)i, 0, last_x);
        const float y = clamp_float(y0 + dy * (float)i, 0, last_y);
        const int32_t column = (int32_t)x, row = (int32_t)y;
        right_shares[i] = x - (float)column;
        lower_shares[i] = y - (float)row;
        upper[i] = row * stride + 3 * column;
        lower[i] = upper[i] + (y < last_y ? stride : 0);
    }

    /* Two neighbours are the first six bytes of a pair of words. */
    uint32_t above[2 * RUN_PX], below[2 * RUN_PX];
    const uint8_t *pixels = source->pixels;
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count; i++) {
        memcpy(&above[2 * i], pixels + upper[i], 8);
        memcpy(&below[2 * i], pixels + lower[i], 8);
    }

    uint32_t painted[RUN_PX];
    for (ptrdiff_t i = 0; i < count; i++) {
        const uint32_t corners[4] = {above[2 * i], above[2 * i] >> 24 | above[2 * i + 1] << 8,
                                     below[2 * i], below[2 * i] >> 24 | below[2 * i + 1] << 8};
        float levels[3];
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++) {
            float at[4];
#pragma GCC unroll 4
            for (int k = 0; k < 4; k++)
                at[k] = (float)(int32_t)(corners[k] >> 8 * c & 255);
            const float top = at[0] + right_shares[i] * (at[1] - at[0]);
            const float bottom = at[2] + right_shares[i] * (at[3] - at[2]);
            levels[c] = top + lower_shares[i] * (bottom - top);
        }
        uint32_t word = 0;
#pragma GCC unroll 3
        for (int c = 0; c < 3; c++) {
            const float *mix = colour.matrix[c];
            const float level =
                mix[0] * levels[0] + mix[1] * levels[1] + mix[2] * levels[2] + colour.offset;
            word |= (uint32_t)(int32_t)clamp_float(level + 0.5F, 0, 255) << 8 * c;
        }
        painted[i] = word;
    }
#pragma GCC unroll 4
    for (ptrdiff_t i = 0; i < count - 1; i++)
        memcpy(out + 3 * i, &painted[i], 4);
    if (count > 0)
        memcpy(out + 3 * (ptrdiff_t)(count - 1), &painted[count - 1], 3);
}

ALIGHT_VECTORISED void paint(const alight_image *source, const warp *from, const tint *colour,
                             pixel_rect area, const planes *canvas)
{
    const int right_px = area.x_px + area.width_px;
    for (int y = area.y_px; y < area.y_px + area.height_px; y++)
        for (int x = area.x_px; x < right_px; x += RUN_PX) {
            const vec2 start = {
                from->origin.x + (x + 0.5) * from->across.x + (y + 0.5) * from->down.x - 0.5,
                from->origin.y + (x + 0.5) * from->across.y + (y + 0.5) * from->down.y - 0.5};
            paint_run(source, start, from->across, *colour,
                      right_px - x < RUN_PX ? right_px - x : RUN_PX,
                      (uint8_t *)canvas->values + 3 * ((size_t)y * canvas->width_px + x));
        }
}
