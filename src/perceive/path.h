/* What the map has under a straight flight. */
#ifndef ALIGHT_PERCEIVE_PATH_H
#define ALIGHT_PERCEIVE_PATH_H

#include "perceive/outlook.h"

/* Its ground may be NULL. to_m is in the poses' frame; with a z of NAN the flight stays level. */
alight_path path_survey(const outlook *now, vec3 to_m, double margin_m);

#endif
