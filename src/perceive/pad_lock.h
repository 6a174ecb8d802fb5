/* Follows the chosen pad by its own pattern. That gives its centre and its size in the picture far
 * more finely than a box does, and still when it overflows the picture or the model misses it. */
#ifndef ALIGHT_PERCEIVE_PAD_LOCK_H
#define ALIGHT_PERCEIVE_PAD_LOCK_H

#include "perceive/pad_gauge.h"
#include "perceive/pad_patch.h"
#include "perceive/tracks.h"

/* Start from zero. */
typedef struct {
    int id;      /* of its pad; 0 for none */
    bool locked; /* in this frame */
    ground_patch pattern;
    patch_frame frame; /* where that was last found; its centre is the pad's */
    double radius;     /* the pad's, in half sides of that frame */
    vec2 drift_per_s;  /* of the centre */
    double found_s;
    patch_match match;
    alight_pose found_pose;
    patch_frame taken; /* the pattern's frame when it was taken, */
    double taken_s;
    bool centred; /* and whether by its symmetry */
    unsigned takes;
    bool fills; /* the pad is half of the picture or more */
    pad_gauge gauge;
    int vain_looks; /* at the model's pad, since a long loss */
} pad_lock;

typedef struct {
    level_view view;
    const alight_pose *pose;
    const sightings *seen;
    double time_s;
} pad_look;

/* First in a frame. id is the pad to follow; 0 for none, and for a frame that is frozen. */
void pad_lock_follow(pad_lock *lock, const pad_look *look, int id);

/* Whether a plain pad leaves the map too little texture: its edges alone give false motion and
 * relief. The pattern then stands in for the map. */
bool pad_lock_blinds(const pad_lock *lock, const relief_map *map);

/* The camera's height above the pad: by its stated size alone, or by all that is known. NAN unless
 * it is locked. */
estimate pad_lock_height_m(const pad_lock *lock, const pad_look *look, bool by_size);

/* Once the tracks are updated: takes hold of the pad if need be, learns its size from the ground
 * and from by_size_m, the height that its box gives, and puts it in its place. */
void pad_lock_place(pad_lock *lock, const pad_look *look, const ground_frame *ground, track *pad,
                    estimate by_size_m);

#endif
