/* Landing pads marked with an H. */
#ifndef ALIGHT_SIM_TARGETS_PAD_H
#define ALIGHT_SIM_TARGETS_PAD_H

#include "base/random.h"
#include "sim/targets/spot.h"

typedef enum { PAD_PAINTED, PAD_ORANGE, PAD_BLUE, PAD_PRINTED, PAD_PLATFORM, PAD_KINDS } pad_kind;

typedef struct {
    pad_kind kind;
    double size_m; /* across */
    double wear;   /* 0 new to 1 */
    uint64_t seed; /* of its design and its stains; all platforms have one design */
} pad_look;

/* In a size in which that kind is made. */
pad_look pad_random(random_stream *random, pad_kind kind);

/* How far from its centre the ground that it covers can reach. */
double pad_reach_m(const pad_look *look);

/* The H's uprights lie along the spot's y. Returns the object, whose label's centre is the H's. */
int pad_add(sim_scene *scene, const pad_look *look, target_spot spot);

#endif
