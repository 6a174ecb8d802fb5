/* Lines, bands and points as SVG paths whose length does not grow with the data's. Places are in
 * the drawing's units; one that is NAN is left out. */
#ifndef ALIGHT_REPORT_PAGE_MARKS_H
#define ALIGHT_REPORT_PAGE_MARKS_H

#include "base/vec.h"

#include <glib.h>
#include <stdbool.h>

void marks_line(GString *out, const char *classes, const vec2 *places, int count, bool steps);
void marks_band(GString *out, const char *classes, const vec2 *lows, const vec2 *highs, int count);

/* A crowd is gathered into cells within `size`, each drawn darker the more it holds. */
void marks_points(GString *out, const char *classes, const vec2 *places, int count, vec2 size);

/* Small dots on a line: at every place of a short one, else where a place has no neighbour. */
void marks_joints(GString *out, const char *classes, const vec2 *places, int count);

#endif
