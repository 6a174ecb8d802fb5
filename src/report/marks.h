/* The site's disc, the surfaces' slopes and the objects' boxes, drawn over the ground. */
#ifndef ALIGHT_REPORT_MARKS_H
#define ALIGHT_REPORT_MARKS_H

#include "report/canvas.h"
#include "report/record.h"

/* The ground spans 0, 0 to width_px, height_px, and the mask is of that size. */
void marks_draw(cairo_t *cr, const scan_record *record, const uint8_t *mask, int width_px,
                int height_px, double text_px);
void marks_draw_objects(cairo_t *cr, const detect_record *record, int width_px, int height_px,
                        double text_px);

#endif
