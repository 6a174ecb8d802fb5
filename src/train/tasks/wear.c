#include "train/tasks/wear.h"

#include "base/simd.h"

#include <glib.h>
#include <string.h>

typedef struct {
    float across, down; /* the weights of the neighbours; below 0 they sharpen */
    float bend, noise;  /* in levels: at the middle of the curve, and at most */
    uint32_t seed;
} wear_style;

/* The rows have a pixel to spare at each end. */
ALIGHT_VECTORISED static void wear_row(const uint8_t *above, const uint8_t *row,
                                       const uint8_t *below, wear_style style, int y, int count,
                                       uint8_t *restrict out)
{
    for (int i = 0; i < count; i++) {
        float level = row[i];
        level += style.across * (float)(row[i - 3] + row[i + 3] - 2 * row[i]) +
                 style.down * (float)(above[i] + below[i] - 2 * row[i]);
        level += style.bend * level * (255 - level) * (4 / 65025.0F);
        const uint32_t bits = random_hash((uint32_t)i, (uint32_t)y, style.seed);
        level += style.noise * (float)((int)(bits & 255) - (int)(bits >> 24)) * (1 / 255.0F);
        out[i] = (uint8_t)clamp_float(level + 0.5F, 0, 255);
    }
}

void wear(const planes *canvas, random_stream *random)
{
    wear_style style = {.seed = (uint32_t)random_bits(random)};
    if (random_chance(random, 0.4)) {
        const double softness = random_uniform(random, -0.3, 0.2);
        style.across = (float)(softness + random_uniform(random, -0.05, 0.05));
        style.down = (float)(2 * softness) - style.across;
    }
    if (random_chance(random, 0.5))
        style.bend = (float)random_uniform(random, -35, 35);
    if (random_chance(random, 0.25))
        style.noise = (float)random_log_uniform(random, 3, 20);

    const int rows = canvas->height_px, count = 3 * canvas->width_px;
    const ptrdiff_t stride = count + 6;
    uint8_t *pixels = canvas->values, *copy = g_malloc_n(rows + 2, stride);
    for (int y = -1; y <= rows; y++) {
        const uint8_t *from = pixels + (ptrdiff_t)CLAMP(y, 0, rows - 1) * count;
        uint8_t *to = copy + (y + 1) * stride;
        memcpy(to, from, 3);
        memcpy(to + 3, from, count);
        memcpy(to + 3 + count, from + count - 3, 3);
    }
    for (int y = 0; y < rows; y++) {
        const uint8_t *row = copy + (y + 1) * stride + 3;
        wear_row(row - stride, row, row + stride, style, y, count, pixels + (ptrdiff_t)y * count);
    }
    g_free(copy);
}
