/* Saves drawings as an MP4 file that plays at the pace of its input. */
#ifndef ALIGHT_REPORT_MOVIE_H
#define ALIGHT_REPORT_MOVIE_H

#include "input/source.h"

#include <cairo.h>

typedef struct movie movie;

/* The first drawing sets the size, and later ones are scaled to it. It is not added. */
alight_status movie_open(cairo_surface_t *first, const char *folder, const source_frame *input,
                         int threads, movie **out, alight_error *error);
alight_status movie_add(movie *film, cairo_surface_t *drawing, double time_s, alight_error *error);

/* Frees the movie, which may be NULL. The file is kept unless something failed. */
alight_status movie_close(movie *film, alight_error *error);

#endif
