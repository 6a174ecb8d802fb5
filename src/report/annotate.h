/* Draws one frame's result for a pilot: a banner, the marked ground, and a legend. */
#ifndef ALIGHT_REPORT_ANNOTATE_H
#define ALIGHT_REPORT_ANNOTATE_H

#include "report/record.h"

#include <cairo.h>

/* The record's input needs its colour picture, and the scanner must not have scanned since. Returns
 * a new RGB24 surface with even sides, or NULL if memory runs out. Without a scanner the ground
 * keeps its own colours. */
cairo_surface_t *annotate(const scan_record *record, const alight_scanner *scanner);

/* The same for a detector's boxes alone, under a banner that counts them. */
cairo_surface_t *annotate_objects(const detect_record *record);

#endif
