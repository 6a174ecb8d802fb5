/* The site's disc and the surfaces' slopes, drawn over the ground. */
#ifndef ALIGHT_REPORT_MARKS_H
#define ALIGHT_REPORT_MARKS_H

#include "report/canvas.h"
#include "report/record.h"

/* The ground spans 0, 0 to width_px, height_px, and the mask is of that size. */
void marks_draw(cairo_t *cr, const scan_record *record, const uint8_t *mask, int width_px,
                int height_px, double text_px);

#endif
