#include "sim/targets/art.h"

#include "sim/scene/noise.h"
#include "sim/targets/curve.h"

cairo_t *art_begin(int side_px, uint32_t background)
{
    cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, side_px, side_px);
    cairo_t *art = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_scale(art, side_px / 2.0, side_px / 2.0);
    cairo_translate(art, 1, 1);
    art_ink(art, background);
    cairo_paint(art);
    return art;
}

void art_ink(cairo_t *art, uint32_t colour)
{
    cairo_set_source_rgb(art, (colour >> 16) / 255.0, (colour >> 8 & 255U) / 255.0,
                         (colour & 255U) / 255.0);
}

void art_disc(cairo_t *art, double radius, uint32_t colour)
{
    art_ink(art, colour);
    cairo_arc(art, 0, 0, radius, 0, 2 * M_PI);
    cairo_fill(art);
}

void art_ring(cairo_t *art, double radius, double width, uint32_t colour)
{
    art_ink(art, colour);
    cairo_set_line_width(art, width);
    cairo_arc(art, 0, 0, radius, 0, 2 * M_PI);
    cairo_stroke(art);
}

void art_bar(cairo_t *art, double x, double y, double half_width, double half_height)
{
    cairo_rectangle(art, x - half_width, y - half_height, 2 * half_width, 2 * half_height);
    cairo_fill(art);
}

void art_letter(cairo_t *art, char letter, double half_width, double half_height, double stroke)
{
    /* Strokes between the keys of a telephone, where 1 is the top left and 9 the bottom right. */
    static const char *const strokes['Z' + 1] = {
        ['A'] = "7139 46", ['E'] = "3179 46", ['F'] = "317 46", ['H'] = "17 39 46",
        ['K'] = "17 349",  ['L'] = "179",     ['N'] = "7193",   ['P'] = "71364",
        ['S'] = "314697",  ['T'] = "13 28",   ['W'] = "17593",  ['X'] = "19 37",
        ['Z'] = "1379"};
    for (const char *key = strokes[(unsigned char)letter]; *key; key++) {
        const int column = (*key - '1') % 3, row = (*key - '1') / 3;
        if (*key == ' ')
            cairo_new_sub_path(art);
        else
            cairo_line_to(art, (column - 1) * half_width, (row - 1) * half_height);
    }
    cairo_set_line_width(art, stroke);
    cairo_set_line_cap(art, CAIRO_LINE_CAP_SQUARE);
    cairo_set_miter_limit(art, 2);
    cairo_stroke(art);
}

void art_star(cairo_t *art, double x, double y, double radius)
{
    for (int point = 0; point < 5; point++)
        cairo_line_to(art, x + radius * sin(0.8 * M_PI * point),
                      y - radius * cos(0.8 * M_PI * point));
    cairo_fill(art);
}

void art_bands(cairo_t *art, int count, const uint32_t *inks, int ink_count)
{
    for (int band = -count; band < 2 * count; band++) {
        art_ink(art, inks[(band + count * ink_count) % ink_count]);
        art_bar(art, (2.0 * band + 1) / count - 1, 0, 1.02 / count, 2);
    }
}

typedef struct {
    const uint8_t *pixels;
    int side_px, stride_bytes;
    art_wear wear;
    rgb beneath;
    float linear[256];
} drawing;

static texel weather(float u, float v, const void *context)
{
    const drawing *from = context;
    const art_wear *wear = &from->wear;
    const uint32_t *row =
        (const uint32_t *)(from->pixels + (int)(v * from->side_px) * from->stride_bytes);
    const uint32_t code = row[(int)(u * from->side_px)];
    rgb colour = {from->linear[code >> 16 & 255U], from->linear[code >> 8 & 255U],
                  from->linear[code & 255U]};
    const double stain = noise_fractal(4 * u, 4 * v, 3, 0.65F, 0, wear->seed);
    const double grit = noise_fractal(45 * u, 45 * v, 2, 0.8F, 0, wear->seed + 9);
    colour = rgb_mix(
        colour, from->beneath,
        0.85 * ease(grit + 0.6 * stain, 1.2 - 0.95 * wear->flaking, 1.45 - 0.95 * wear->flaking));
    const rgb dust = {0.24F, 0.21F, 0.16F};
    colour = rgb_mix(colour, dust, wear->amount * (0.08 + 0.4 * ease(-stain, 0, 0.6)));
    return (texel){rgb_scale(colour, 0.88 + wear->amount * (0.12 * grit - 0.1)), 1};
}

sim_material art_finish(sim_scene *scene, cairo_t *art, art_wear wear)
{
    cairo_surface_t *surface = cairo_get_target(art);
    cairo_surface_flush(surface);
    drawing from = {.pixels = cairo_image_surface_get_data(surface),
                    .side_px = cairo_image_surface_get_width(surface),
                    .stride_bytes = cairo_image_surface_get_stride(surface),
                    .wear = wear,
                    .beneath = rgb_hex(wear.beneath)};
    for (int code = 0; code < 256; code++)
        from.linear[code] = linear_from_srgb((uint8_t)code);
    sim_texture *texture = texture_paint(from.side_px, from.side_px, weather, &from);
    cairo_destroy(art);
    return (sim_material){.layers = {{.image = scene_own_texture(scene, texture)}}};
}
