/* The turn, zoom and shift that most of a few matches agree on. */
#ifndef ALIGHT_EVALUATE_BASELINES_CONSENSUS_H
#define ALIGHT_EVALUATE_BASELINES_CONSENSUS_H

#include "base/vec.h"

enum { CONSENSUS_MAX_MATCHES = 64 };

typedef struct {
    int count;
    vec2 from_px[CONSENSUS_MAX_MATCHES], to_px[CONSENSUS_MAX_MATCHES];
} consensus_matches;

/* As complex numbers, to = turn * from + shift. */
typedef struct {
    vec2 turn, shift_px;
    int count; /* of the matches that agree; 0 if there is no consensus */
} consensus;

/* The turn is within some 15 degrees of turn_rad, and the zoom within a quarter of 1. */
consensus consensus_find(const consensus_matches *matches, double turn_rad);

#endif
