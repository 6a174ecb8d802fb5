#include "image/turn.h"

alight_image image_turn(const alight_image *image, int quarter_turns, uint8_t *storage)
{
    const alight_image from = *image;
    const ptrdiff_t right = from.format == ALIGHT_RGB8 ? 3 : 1;
    const ptrdiff_t down = (ptrdiff_t)from.stride_bytes;
    const ptrdiff_t last_column = (from.width_px - 1) * right,
                    last_row = (from.height_px - 1) * down;
    const struct {
        ptrdiff_t start, across, along;
    } walks[] = {{last_row, -down, right},
                 {last_row + last_column, -right, -down},
                 {last_column, down, -right}},
      walk = walks[quarter_turns - 1];
    const int width_px = quarter_turns == 2 ? from.width_px : from.height_px;
    const int height_px = quarter_turns == 2 ? from.height_px : from.width_px;
    uint8_t *out = storage;
    for (int y = 0; y < height_px; y++)
        for (int x = 0; x < width_px; x++)
            for (int channel = 0; channel < right; channel++)
                *out++ = from.pixels[walk.start + y * walk.along + x * walk.across + channel];
    return (alight_image){storage, width_px, height_px, (size_t)(width_px * right), from.format};
}

alight_box box_carried(alight_box box, int width_px, int height_px, int quarter_turns,
                       int new_width_px, int new_height_px)
{
    for (int turn = 0; turn < quarter_turns; turn++) {
        box = (alight_box){height_px - box.y_px - box.height_px, box.x_px, box.height_px,
                           box.width_px};
        const int old_width_px = width_px;
        width_px = height_px;
        height_px = old_width_px;
    }
    const double across = (double)new_width_px / width_px, down = (double)new_height_px / height_px;
    return (alight_box){box.x_px * across, box.y_px * down, box.width_px * across,
                        box.height_px * down};
}
