/* Follows the camera from frame to frame, and keeps the map and its tie to the world.
 *
 * A frame that has moved far enough from the key picture becomes the next key: the pair gives a
 * link in the chain and a sheet of the map. Photos do so every time, video frames now and then.
 * In video the sheet follows a few frames later; until then the older sheets serve, less whatever
 * had changed in them. */
#ifndef ALIGHT_MOTION_ODOMETRY_H
#define ALIGHT_MOTION_ODOMETRY_H

#include "motion/anchor.h"
#include "motion/changes.h"
#include "motion/draft.h"
#include "motion/freeze.h"
#include "motion/shutter.h"
#include "motion/tracker.h"

typedef struct {
    /* For readers, after a step that returned ALIGHT_WHY_NONE: */
    relief_map map;
    anchor tie;
    change_watch changes;
    rigid key_from_now;
    lens optics; /* at the size that is measured */
    double time_s;
    vec3 turn_rad; /* after any step: the camera's since the last frame, in its axes; or NAN */

    double flatness_m, span_m; /* see facet_lengths */
    picture pictures[4];
    picture *key, *now;
    picture *spare;  /* the last frame that did not match the key */
    picture *former; /* the key before, for the draft */
    bool has_key, has_spare;
    alight_pose key_pose, spare_pose;
    double spare_time_s, last_followed_s;
    double last_told_s; /* the last pose's own time, or NAN */
    tracker follower, spare_follower;
    double key_inverse_depths[MAX_FEATURES]; /* NAN where the map has none; 0 until looked up */
    int first_pair_count;                    /* in the first frame after the key */
    int good_pair_count;                     /* in the last frame that was not poor */
    double last_good_s;
    int chain_sheets, frames_since_key;
    double bend_sigma;

    key_history history;
    freeze_watch watch;
    rolling_shutter shutter;
    uint8_t plain[GREY_MAX_PIXELS];
    uint8_t plain_pyramid[PYRAMID_BYTES];
    sheet_draft draft;
} odometry;

/* Forgets everything. camera is at the size that is measured. */
void odometry_reset(odometry *o, const alight_camera *camera, double flatness_m, double span_m);

/* Says why the frame has no place in the map, if it has none. */
alight_why odometry_step(odometry *o, const alight_image *image, int shrink_factor,
                         const alight_pose *pose, vec3 spin_radps);

#endif
