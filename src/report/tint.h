/* Colours the ground by its verdict. */
#ifndef ALIGHT_REPORT_TINT_H
#define ALIGHT_REPORT_TINT_H

#include "report/canvas.h"
#include <alight/alight.h>

typedef enum {
    TINT_SAFE,
    TINT_CANDIDATE,
    TINT_UNSAFE,
    TINT_HAZARD,
    TINT_UNKNOWN,
    TINT_KINDS
} tint_kind;

typedef struct {
    const char *legend;
    canvas_colour colour;
    uint32_t strength; /* of 256 */
    uint32_t greying;  /* of 256; takes the ground's own colour out, or a lawn would look safe */
    bool hatched;
} tint_style;

extern const tint_style tint_styles[TINT_KINDS];

tint_kind tint_of_surface(const alight_surface *surface);

/* Tints the first width_px * height_px pixels. The mask is alight_scanner_mask's, of that size. */
void tint_ground(canvas_colour *pixels, const uint8_t *mask, int width_px, int height_px,
                 const alight_result *result);

/* Fills a square with the tint over plain ground, for a legend. */
void tint_swatch(cairo_t *cr, tint_kind kind, double left_x, double top_y, double side_px);

#endif
