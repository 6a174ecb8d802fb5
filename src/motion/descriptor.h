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
    int count;
    uint64_t words[DESCRIPTOR_WORDS]
                  [MAX_FEATURES + 8]; /* the spare keeps them out of one cache set */
} descriptor_set;

typedef struct {
    int8_t x_px[DESCRIPTOR_BITS], y_px[DESCRIPTOR_BITS];
    int32_t offsets[DESCRIPTOR_BITS];
    int reach_px;
} descriptor_pattern;

void descriptor_pattern_init(descriptor_pattern *pattern, grey level, double turn_rad, double zoom);

descriptor descriptor_at(const descriptor_pattern *pattern, grey level, feature point);

void descriptor_set_add(descriptor_set *set, descriptor member);

/* The index of the one member that is clearly the most alike, or -1. *lead_bits is how far it is
 * ahead of the next. */
int descriptor_find(descriptor wanted, const descriptor_set *set, int *lead_bits);

#endif
