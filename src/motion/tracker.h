/* Follows a key picture's features into later frames, near (video) or far (photos).
 *
 * Patches are always cut from the key picture, so tracks do not drift. */
#ifndef ALIGHT_MOTION_TRACKER_H
#define ALIGHT_MOTION_TRACKER_H

#include "geometry/homography.h"
#include "motion/recognise.h"

typedef struct {
    vec2 key_ideal;
    vec2 parallax; /* where it was last seen, less where the main plane put it; ideal */
    bool held;     /* it was found in the last frame */
} feature_track;

typedef struct {
    const picture *key;
    lens optics;
    feature_track tracks[MAX_FEATURES];
    mat3 now_from_key; /* homography of the main plane */
    mat3 frame_step;   /* its change over the last frame, expected again */
    point_pairs pairs; /* from the key to the last frame followed; ideal */
    int16_t pair_features[MAX_POINT_PAIRS];
} tracker;

/* The key needs its features, and must outlive its use here. A key that is the last frame followed
 * keeps the motion so far as the next guess. */
void tracker_start(tracker *t, const picture *key, const lens *optics, bool keep_moving);

/* On failure the tracker stays as it was, but for its pairs. */
bool tracker_follow(tracker *t, picture *now, recognise_hint hint);

#endif
