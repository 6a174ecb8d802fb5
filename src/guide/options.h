#ifndef ALIGHT_GUIDE_OPTIONS_H
#define ALIGHT_GUIDE_OPTIONS_H

#include "base/vec.h"
#include <alight/guide.h>

alight_status options_check(const alight_guide_options *options, const alight_options *limits,
                            alight_error *error);

/* From the vehicle's centre to the lens, in the body's axes. */
vec3 options_lens_m(const alight_guide_options *options);

/* How far a fixed camera looks away from straight down, and which way from the nose. */
double options_slant_deg(const alight_guide_options *options);
double options_azimuth_deg(const alight_guide_options *options);

/* A fixed camera that keeps no pad in view from straight above. */
bool options_looks_ahead(const alight_guide_options *options);

/* Under a low ceiling there are walls too, and no room to roam. */
bool options_indoors(const alight_guide_options *options);

/* What is asked of bare ground beyond the landing radius, since a touchdown is not exact. */
static inline double options_margin_m(const alight_guide_options *options)
{
    return options->target == ALIGHT_TARGET_SITE ? 0.15 : 0.0;
}

#endif
