/* Colours and text on a Cairo context. */
#ifndef ALIGHT_REPORT_CANVAS_H
#define ALIGHT_REPORT_CANVAS_H

#include <cairo.h>
#include <stdint.h>

typedef uint32_t canvas_colour; /* 0xRRGGBB, as in Cairo's RGB24 pixels */
enum { CANVAS_WHITE = 0xffffff, CANVAS_DARK = 0x14181c, CANVAS_PALE = 0xc4cad0 };

void canvas_use(cairo_t *cr, canvas_colour colour, double alpha);
void canvas_use_font(cairo_t *cr);

/* Sets the font's size, and returns the text's width in it. */
double canvas_measure(cairo_t *cr, const char *text, double size_px);

/* Centred on middle_y, and made smaller if it would be wider than room_px. Returns its width. */
double canvas_text(cairo_t *cr, const char *text, double left_x, double middle_y, double size_px,
                   double room_px, canvas_colour colour);

#endif
