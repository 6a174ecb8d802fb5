#include "motion/freeze.h"

#include "geometry/homography.h"
#include "motion/track_log.h"

#include <string.h>

/* Less than any flying camera shakes, even on a gimbal. */
static const double still_px = 0.12, longest_still_s = 1.0;

static uint64_t stir(uint64_t hash, uint64_t more)
{
    return (hash ^ more ^ (hash >> 32)) * 0x9E3779B97F4A7C15U;
}

bool freeze_repeats(freeze_watch *watch, grey image)
{
    enum { LANES = 8 }; /* which do not wait for each other */
    uint64_t lanes[LANES] = {0}, fingerprint = 0;
    const size_t size = (size_t)image.width_px * image.height_px;
    for (size_t i = 0; i + sizeof lanes <= size; i += sizeof lanes) {
        for (int k = 0; k < LANES; k++) {
            uint64_t eight = 0;
            memcpy(&eight, image.pixels + i + k * sizeof eight, sizeof eight);
            lanes[k] = stir(lanes[k], eight);
        }
    }
    for (int k = 0; k < LANES; k++)
        fingerprint = stir(fingerprint, lanes[k]);
    const bool repeats = fingerprint == watch->fingerprint;
    watch->fingerprint = fingerprint;
    return repeats;
}

bool freeze_stands_still(freeze_watch *watch, mat3 now_from_key, double focal_px,
                         const alight_pose *pose, double time_s)
{
    bool still = watch->anchored;
    for (int i = 0; still && i < 4; i++) {
        const vec2 probe = {(i & 1 ? 100.0 : -100.0) / focal_px,
                            (i & 2 ? 100.0 : -100.0) / focal_px};
        still =
            vec2_distance(homography_apply(now_from_key, probe),
                          homography_apply(watch->anchor_from_key, probe)) < still_px / focal_px;
    }
    if (!still) {
        watch->anchored = true;
        watch->anchor_from_key = now_from_key;
        watch->anchor_pose = *pose;
        watch->anchor_time_s = time_s;
        return false;
    }
    const alight_pose *anchor = &watch->anchor_pose;
    /* The difference of two readings; 5 deviations of one is 3.5 of it. */
    bool moved = fabs(pose->roll_deg - anchor->roll_deg) > 5.0 * pose->tilt_sigma_deg ||
                 fabs(pose->pitch_deg - anchor->pitch_deg) > 5.0 * pose->tilt_sigma_deg;
    for (int axis = 0; axis < 3; axis++)
        moved = moved || fabs(pose_position_m(pose, axis) - pose_position_m(anchor, axis)) >
                             5.0 * pose_position_sigma_m(pose, axis);
    return moved || time_s - watch->anchor_time_s > longest_still_s;
}
