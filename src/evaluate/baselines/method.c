#include "evaluate/baselines/method.h"

#include "image/resize.h"

#include <glib.h>
#include <math.h>

static uint8_t mean_level(const alight_image *image)
{
    double sum = 0;
    for (int y = 0; y < image->height_px; y++)
        for (int x = 0; x < image->width_px; x++)
            sum += image->pixels[(size_t)y * image->stride_bytes + (size_t)x];
    return (uint8_t)lrint(sum / image->width_px / image->height_px);
}

grey template_resize(const alight_image *sought, double side_px, int margin_px)
{
    const double zoom = side_px / sqrt((double)sought->width_px * sought->height_px);
    const pixel_rect inside = {margin_px, margin_px, (int)lrint(sought->width_px * zoom),
                               (int)lrint(sought->height_px * zoom)};
    const int width_px = inside.width_px + 2 * margin_px;
    const int height_px = inside.height_px + 2 * margin_px;
    uint8_t *channels = g_malloc_n((gsize)width_px * (gsize)height_px, 3); /* all three alike */
    const resize_style style = {
        .filter = RESIZE_SMOOTH, .divisor = {1, 1, 1}, .pad_level = mean_level(sought)};
    resizer work = {0};
    if (!resize_into(&work, sought, (alight_box){0, 0, sought->width_px, sought->height_px}, inside,
                     &style, &(planes){channels, width_px, height_px, PLANES_UINT8, false}))
        g_error("out of memory for a template");
    resizer_clear(&work);
    return (grey){channels, width_px, height_px};
}
