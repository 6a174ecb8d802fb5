/* Where a flag's cloth is: from its bearings and its size in the picture along the flight. It
 * stands in the air, so the ground behind it tells nothing. All is in the poses' frame. */
#ifndef ALIGHT_PERCEIVE_FLAGS_H
#define ALIGHT_PERCEIVE_FLAGS_H

#include "perceive/tracks.h"

enum { MAX_FIXES = 8, FIX_LOOKS = 24 };

typedef struct {
    vec3 eye_m, ray;
    double log_span_rad; /* of its box's diagonal; NAN if that is cut off */
} flag_look;

typedef struct {
    int id;                         /* 0 for a free one */
    flag_look looks[FIX_LOOKS + 1]; /* from places well apart, and then the latest */
    int count;
    vec3 point_m;
    double span_m, sigma_m;
} flag_fix;

/* Start from zero. */
typedef struct {
    flag_fix fixes[MAX_FIXES];
} flag_book;

/* Also moves the tracks there. */
void flags_update(flag_book *book, track_book *flags, const ground_frame *ground,
                  const alight_pose *pose);

/* Leaves *told as it is if the flag has no fix, for want of a position or a heading. */
void flags_describe(const flag_book *book, const lens *optics, const alight_pose *pose,
                    alight_track *told);

#endif
