/* A feature's surroundings as 256 bits: the sign of the detail on a disc of sample points.
 *
 * The caller gives the turn and zoom. Seen from above, one turn fits the whole picture, and trying
 * it is far more telling on grass and crop than guessing each feature's own direction. */
#ifndef ALIGHT_MOTION_DESCRIPTOR_H
#define ALIGHT_MOTION_DESCRIPTOR_H

#include "motion/picture.h"

enum { DESCRIPTOR_WORDS = 4, DESCRIPTOR_BITS = 64 * DESCRIPTOR_WORDS };

typedef struct {
    uint64_t words[DESCRIPTOR_WORDS];
} descriptor;

typedef struct {
    int8_t x_px[DESCRIPTOR_BITS], y_px[DESCRIPTOR_BITS];
    int32_t offsets[DESCRIPTOR_BITS];
    int reach_px;
} descriptor_pattern;

void descriptor_pattern_init(descriptor_pattern *pattern, grey level, double turn_rad, double zoom);

descriptor descriptor_at(const descriptor_pattern *pattern, grey level, feature point);

/* The index of the one candidate that is clearly the most alike, or -1. *lead_bits is how far it is
 * ahead of the next. */
int descriptor_find(descriptor wanted, const descriptor *candidates, int count, int *lead_bits);

#endif
