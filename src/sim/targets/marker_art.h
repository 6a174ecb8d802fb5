/* The pictures on markers. */
#ifndef ALIGHT_SIM_TARGETS_MARKER_ART_H
#define ALIGHT_SIM_TARGETS_MARKER_ART_H

#include "sim/targets/art.h"
#include "sim/targets/marker.h"
#include "sim/targets/mat.h"

typedef struct {
    uint32_t ground, ink, trim;
} marker_colours;

marker_colours marker_pick_colours(random_stream *random, marker_kind kind);

cairo_t *marker_draw(const marker_look *look, const mat_shape *shape, marker_colours colours,
                     random_stream *random);

#endif
