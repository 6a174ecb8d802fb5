/* Saves a drawing as a JPEG file. */
#ifndef ALIGHT_REPORT_PICTURE_H
#define ALIGHT_REPORT_PICTURE_H

#include <alight/alight.h>

#include <cairo.h>

alight_status picture_save(cairo_surface_t *drawing, const char *folder, const char *input_name,
                           alight_error *error);

#endif
