/* Cuts video into spans of a fifth of a second, and gives the points that both ends of each show.
 * Unlike the scanner it builds no map and learns no lens, which a wrong focal length would bend. */
#ifndef ALIGHT_MISSION_SPANS_H
#define ALIGHT_MISSION_SPANS_H

#include "geometry/homography.h"

#include <alight/alight.h>

enum { SPAN_MAX_POINTS = 160 };

/* Points are ideal ones of the camera as it was given. */
typedef struct {
    double from_s, to_s;
    double pixel, corner; /* a pixel's width, and the farthest that a point can be off the axis */
    mat3 to_from_from;    /* the main plane's homography, roughly */
    int count;
    vec2 from[SPAN_MAX_POINTS], to[SPAN_MAX_POINTS];
} picture_span;

typedef struct span_cutter span_cutter;

span_cutter *spans_create(void);
void spans_destroy(span_cutter *cutter);

/* For frames that the scanner has accepted. True if this one ends a span. */
bool spans_cut(span_cutter *cutter, const alight_frame *frame, picture_span *span);

/* The main plane's homography in each span. Radial distortion passes for perspective, so it is
 * taken out: the right amount is that with which homographies fit best, whatever the focal length.
 */
void spans_homographies(const picture_span *spans, int count, mat3 *to_from_from);

#endif
