#include "motion/freeze.h"

#include "geometry/attitude.h"
#include "geometry/homography.h"
#include "motion/track_log.h"

#include <string.h>

/* Less than a flying camera shakes, except on a gimbal or in still air. */
static const double still_px = 0.12, longest_still_s = 1.0;

/* More than telemetry drifts in a moment. */
static const double calm_rad = 0.6 * RAD_PER_DEG, calm_m = 0.2, moment_s = 2.0;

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

static double turn_rad(const alight_pose *from, const alight_pose *to)
{
    return vec3_norm(rotation_to_vector(
        mat3_mul(mat3_transpose(attitude_ned_from_camera(from)), attitude_ned_from_camera(to))));
}

static double travel_m(const alight_pose *from, const alight_pose *to)
{
    double sum = 0.0;
    for (int axis = 0; axis < 3; axis++)
        sum += fmax(square(pose_position_m(to, axis) - pose_position_m(from, axis)), 0.0);
    return sqrt(sum);
}

/* Far past telemetry's stated deviations: 5 of one reading are 3.5 of the difference of two. */
static bool has_left(const alight_pose *anchor, const alight_pose *pose)
{
    bool left = fabs(pose->roll_deg - anchor->roll_deg) > 5.0 * pose->tilt_sigma_deg ||
                fabs(pose->pitch_deg - anchor->pitch_deg) > 5.0 * pose->tilt_sigma_deg;
    for (int axis = 0; axis < 3; axis++)
        left = left || fabs(pose_position_m(pose, axis) - pose_position_m(anchor, axis)) >
                           5.0 * pose_position_sigma_m(pose, axis);
    return left;
}

static void start_recent(freeze_watch *watch, const alight_pose *pose, double time_s)
{
    watch->recent_pose = watch->last_pose = *pose;
    watch->recent_time_s = time_s;
    watch->steps_rad = watch->steps_m = 0.0;
    watch->step_count = 0;
}

/* An autopilot's errors change slowly, so over a moment it shows far less motion than its
 * deviations allow. Noise goes nowhere: motion is what adds up to more than a few steps. */
static bool is_stirring(freeze_watch *watch, const alight_pose *pose, double time_s)
{
    watch->steps_rad += turn_rad(&watch->last_pose, pose);
    watch->steps_m += travel_m(&watch->last_pose, pose);
    watch->last_pose = *pose;
    const double few = 3.0 / ++watch->step_count;
    const bool stirring = turn_rad(&watch->recent_pose, pose) > calm_rad + few * watch->steps_rad ||
                          travel_m(&watch->recent_pose, pose) > calm_m + few * watch->steps_m;
    if (time_s - watch->recent_time_s > moment_s)
        start_recent(watch, pose, time_s);
    return stirring;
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
        watch->frozen = false;
        watch->anchor_from_key = now_from_key;
        watch->anchor_pose = *pose;
        watch->anchor_time_s = time_s;
        start_recent(watch, pose, time_s);
        return false;
    }
    const double still_s = time_s - watch->anchor_time_s;
    /* A link that has stalled repeats its telemetry too. */
    const bool vouched =
        !isnan(pose->roll_deg + pose->down_m) &&
        travel_m(&watch->anchor_pose, pose) + turn_rad(&watch->anchor_pose, pose) > 1e-7;
    watch->frozen |= is_stirring(watch, pose, time_s) && still_s > 0.5 * longest_still_s;
    watch->frozen |= has_left(&watch->anchor_pose, pose);
    return watch->frozen || (!vouched && still_s > longest_still_s);
}
