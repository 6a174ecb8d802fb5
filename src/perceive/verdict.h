/* Holds measurements against the limits. */
#ifndef ALIGHT_PERCEIVE_VERDICT_H
#define ALIGHT_PERCEIVE_VERDICT_H

#include "perceive/view.h"

/* Firm ground looks alike from both places, at 90 % or so. A lake's bed through ripples, leaves and
 * tall grass still give a depth, but at 70 %. */
#define FIRM_LIKENESS_PERCENT 80.0

typedef struct {
    double value, sigma;
} estimate;

/* Safe or unsafe only if the whole interval is on that side. NAN is unknown. */
alight_verdict verdict_against(estimate figure, double limit);

/* Of a sheet's plane against gravity; shape_sigma_rad is the doubt in the plane alone. */
estimate verdict_slope_deg(const frame_view *view, const sheet *layer, vec3 plane,
                           double shape_sigma_rad);

/* Everything about a surface but its box. has_room: a clear disc of the landing radius fits. */
alight_surface verdict_on_facet(const frame_view *view, const sheet *layer, const facet *face,
                                bool has_room);

/* A surface that a network found. It is never safe, and never a candidate. */
alight_surface verdict_on_guess(const alight_options *limits, alight_box box, estimate slope_deg);

#endif
