#include "report/tint.h"

/* Hue is never the only sign of danger: unsafe ground is hatched, and unknown ground is grey. */
const tint_style tint_styles[TINT_KINDS] = {
    [TINT_SAFE] = {"safe", 0x19e6a0, 104, 192, false},
    [TINT_CANDIDATE] = {"candidate", 0x46a0ff, 92, 192, false},
    [TINT_UNSAFE] = {"unsafe or obstacle", 0xff5a14, 48, 128, true},
    [TINT_HAZARD] = {"water, trees, vehicles", 0xffd21e, 40, 128, true},
    [TINT_UNKNOWN] = {"unknown", 0x202020, 72, 216, false},
};

enum { HATCH_PERIOD_PX = 16, HATCH_WIDTH_PX = 3, HATCH_STRENGTH = 176, RIM_STRENGTH = 176 };

tint_kind tint_of_surface(const alight_surface *surface)
{
    if (surface->verdict == ALIGHT_SAFE)
        return TINT_SAFE;
    if (surface->verdict == ALIGHT_UNSAFE)
        return TINT_UNSAFE;
    return surface->candidate ? TINT_CANDIDATE : TINT_UNKNOWN;
}

static canvas_colour blend(canvas_colour under, canvas_colour over, uint32_t strength)
{
    const uint32_t rest = 256 - strength;
    return (((under & 0xff00ff) * rest + (over & 0xff00ff) * strength) >> 8 & 0xff00ff) |
           (((under & 0x00ff00) * rest + (over & 0x00ff00) * strength) >> 8 & 0x00ff00);
}

static canvas_colour tinted(canvas_colour ground, const tint_style *style, int x, int y)
{
    const uint32_t grey = ((ground >> 16 & 255) + 2 * (ground >> 8 & 255) + (ground & 255)) / 4;
    const bool hatch = style->hatched && (x + y) % HATCH_PERIOD_PX < HATCH_WIDTH_PX;
    const uint32_t strength = hatch ? HATCH_STRENGTH : style->strength;
    return blend(blend(ground, grey * 0x010101, style->greying), style->colour, strength);
}

void tint_ground(canvas_colour *pixels, const uint8_t *mask, int width_px, int height_px,
                 const alight_result *result)
{
    tint_kind kinds[256];
    for (int i = 0; i < 256; i++)
        kinds[i] = i < result->surface_count ? tint_of_surface(&result->surfaces[i]) : TINT_UNKNOWN;
    kinds[ALIGHT_MASK_OBSTACLE] = TINT_UNSAFE;
    kinds[ALIGHT_MASK_WATER] = kinds[ALIGHT_MASK_VEGETATION] = kinds[ALIGHT_MASK_VEHICLE] =
        TINT_HAZARD;

    for (int y = 0; y < height_px; y++) {
        const uint8_t *row = mask + y * width_px;
        const uint8_t *above = y > 0 ? row - width_px : row;
        const uint8_t *below = y + 1 < height_px ? row + width_px : row;
        for (int x = 0; x < width_px; x++) {
            const uint8_t own = row[x];
            const bool rim = own < result->surface_count &&
                             (above[x] != own || below[x] != own || (x > 0 && row[x - 1] != own) ||
                              (x + 1 < width_px && row[x + 1] != own));
            canvas_colour *pixel = &pixels[y * width_px + x];
            const tint_style *style = &tint_styles[kinds[own]];
            *pixel = tinted(*pixel, style, x, y);
            if (rim)
                *pixel = blend(*pixel, kinds[own] == TINT_UNKNOWN ? 0x909090 : style->colour,
                               RIM_STRENGTH);
        }
    }
}

void tint_swatch(cairo_t *cr, tint_kind kind, double left_x, double top_y, double side_px)
{
    enum { SIDE = 2 * HATCH_PERIOD_PX };
    canvas_colour pixels[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            pixels[y][x] = tinted(0x909090, &tint_styles[kind], x, y);
    cairo_surface_t *swatch = cairo_image_surface_create_for_data(
        (unsigned char *)pixels, CAIRO_FORMAT_RGB24, SIDE, SIDE, sizeof pixels[0]);
    cairo_save(cr);
    cairo_translate(cr, left_x, top_y);
    cairo_scale(cr, side_px / SIDE, side_px / SIDE);
    cairo_set_source_surface(cr, swatch, 0, 0);
    cairo_paint(cr);
    cairo_restore(cr);
    cairo_surface_destroy(swatch);
}
