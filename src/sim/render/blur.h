/* Motion blur, as a smear along the path that each stretch of a row takes during the exposure. */
#ifndef ALIGHT_SIM_RENDER_BLUR_H
#define ALIGHT_SIM_RENDER_BLUR_H

#include "sim/render/film.h"
#include "sim/render/lanes.h"
#include "sim/render/shot.h"

/* The light at the LANES pixels from (x, y) on. x is a multiple of LANES. */
void blur_read(const sim_film *film, const sim_shot *shot, int x, int y, lanes3 *light);

#endif
