#include "report/canvas.h"

#ifdef __SANITIZE_ADDRESS__
#include <fontconfig/fontconfig.h>

/* Fontconfig holds its caches by offsets, which the leak checker cannot follow. */
__attribute__((destructor)) static void release_fonts(void)
{
    cairo_debug_reset_static_data();
    FcFini();
}
#endif

void canvas_use(cairo_t *cr, canvas_colour colour, double alpha)
{
    cairo_set_source_rgba(cr, (colour >> 16) / 255.0, (colour >> 8 & 255) / 255.0,
                          (colour & 255) / 255.0, alpha);
}

void canvas_use_font(cairo_t *cr)
{
    cairo_font_options_t *font = cairo_font_options_create();
    cairo_font_options_set_antialias(font, CAIRO_ANTIALIAS_GRAY); /* not for any one screen */
    cairo_set_font_options(cr, font);
    cairo_font_options_destroy(font);
    cairo_select_font_face(cr, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_BOLD);
}

double canvas_measure(cairo_t *cr, const char *text, double size_px)
{
    cairo_text_extents_t extents;
    cairo_set_font_size(cr, size_px);
    cairo_text_extents(cr, text, &extents);
    return extents.x_advance;
}

double canvas_text(cairo_t *cr, const char *text, double left_x, double middle_y, double size_px,
                   double room_px, canvas_colour colour)
{
    double width_px = canvas_measure(cr, text, size_px);
    while (width_px > room_px && size_px > 6) {
        size_px -= 1;
        width_px = canvas_measure(cr, text, size_px);
    }
    canvas_use(cr, colour, 1);
    cairo_move_to(cr, left_x, middle_y + 0.36 * size_px); /* half the height of a capital */
    cairo_show_text(cr, text);
    cairo_new_path(cr);
    return width_px;
}
