#include "motion/anchor.h"

#include "motion/resection.h"

#include <string.h>

enum { FRAMES_PER_ALIGNMENT = 10 };

static const double fastest_mps = 80.0, speed_change_mps = 5.0;
static const double lasting_s = 1.0;
static const double any_tilt_rad = 20.0 * RAD_PER_DEG, usual_tilt_rad = 3.0 * RAD_PER_DEG;
static const double loose_bias_rad = 15.0 * RAD_PER_DEG;

void anchor_reset(anchor *a)
{
    a->doubt = (telemetry_doubt){1.0, 1.0, 1.0, any_tilt_rad, 0.0};
}

static void forget_positions(anchor *a)
{
    for (key_record *key = a->log.keys; key < a->log.keys + a->log.count; key++) {
        memset(key->positions, 0, sizeof key->positions);
        key->metres_per_unit = 0.0;
    }
    a->world.metres_per_unit = a->world.scale_sigma = NAN;
    a->unplaced_count = a->disagreements = 0;
}

/* Whether a reading leaps from the last few, as when a receiver or a barometer takes a new origin.
 */
static bool leaps(axis_trend *trend, double position_m, double sigma_m, double time_s)
{
    const double step_s = time_s - trend->time_s, step_m = position_m - trend->position_m;
    if (isnan(position_m) || step_m == 0.0)
        return false;
    const bool recent = step_s > 1e-3 && step_s < VIDEO_STEP_S, known = !isnan(trend->speed_mps);
    const double slack_m = (known ? speed_change_mps : fastest_mps) * step_s;
    const bool leap = recent && fabs(step_m - (known ? trend->speed_mps * step_s : 0.0)) >
                                    6.0 * sigma_m + slack_m;
    const double speed_mps =
        known ? trend->speed_mps + 0.2 * (step_m / step_s - trend->speed_mps) : step_m / step_s;
    *trend = (axis_trend){position_m, time_s, recent && !leap ? speed_mps : NAN};
    return leap;
}

/* A fix that repeats to the bit is stale: a receiver that has stuck, or a slow one between updates.
 * A leap is looked for here only until the scale is good enough for the pictures to show it. */
static alight_pose screened(anchor *a, const alight_pose *pose, double time_s)
{
    alight_pose kept = *pose;
    if (pose->north_m == a->trends[0].position_m && pose->east_m == a->trends[1].position_m)
        kept.north_m = kept.east_m = NAN;
    for (int axis = 0; axis < 3; axis++) {
        const double doubt = axis_doubt(&a->doubt, axis);
        if (leaps(&a->trends[axis], pose_position_m(pose, axis),
                  doubt * pose_position_sigma_m(pose, axis), time_s) &&
            !(a->world.scale_sigma < 0.05))
            forget_positions(a);
    }
    return kept;
}

void anchor_start(anchor *a, const alight_pose *pose, double time_s)
{
    a->log.count = 0;
    forget_positions(a);
    a->expected_doubt = a->doubt;
    track_log_add_key(&a->log, (key_link){0}, time_s);
    track_log_add_pose(&a->log, pose, time_s, rigid_identity(), 0);
    for (int axis = 0; axis < 3; axis++)
        a->trends[axis] = (axis_trend){pose_position_m(pose, axis), time_s, NAN};
}

void anchor_hold(anchor *a, unplaced_frame frame)
{
    frame.pose = screened(a, &frame.pose, frame.time_s);
    if (a->unplaced_count == 2 * UNPLACED_FRAMES)
        a->unplaced_count = UNPLACED_FRAMES; /* the same place in the ring */
    a->unplaced[a->unplaced_count++ % UNPLACED_FRAMES] = frame;
}

void anchor_place_held(anchor *a, vec3 plane_key)
{
    for (int n = max_int(a->unplaced_count - UNPLACED_FRAMES, 0); n < a->unplaced_count; n++) {
        const unplaced_frame *frame = &a->unplaced[n % UNPLACED_FRAMES];
        const rigid key_from_frame =
            rigid_inverse(resection_by_plane(frame->now_from_key, plane_key));
        track_log_add_pose(&a->log, &frame->pose, frame->time_s, key_from_frame, frame->stretch);
    }
    a->unplaced_count = 0;
}

/* Whether a solution that was held near telemetry's tilt is ruled out by one that was left free. */
static bool tilt_contradicted(const alignment *held, const alignment *loose)
{
    const vec3 lean =
        rotation_to_vector(mat3_mul(loose->ned_from_key, mat3_transpose(held->ned_from_key)));
    const double own = square(held->tilt_sigma_rad), xy = loose->tilt_covariance[1];
    const double xx = loose->tilt_covariance[0] + own, yy = loose->tilt_covariance[2] + own;
    return yy * square(lean.x) - 2.0 * xy * lean.x * lean.y + xx * square(lean.y) >
           square(3.0) * (xx * yy - xy * xy);
}

static void align(anchor *a)
{
    alignment *world = &a->world;
    *world = alignment_solve(&a->log, a->expected_doubt, &a->memory, &a->doubt);
    a->frames_since_alignment = 0;
    if (world->has_tilt || !isnan(world->position_m[0]) || isnan(world->metres_per_unit))
        return;
    /* On a barometer alone, a free tilt mostly fits noise. The camera is taken to be about as
     * mounted unless that is ruled out, and the deviations stay those of the free solution. */
    telemetry_doubt usual = a->expected_doubt, found;
    usual.untold_tilt_rad = usual_tilt_rad;
    const alignment held = alignment_solve(&a->log, usual, &a->memory, &found);
    if (isnan(held.metres_per_unit) || tilt_contradicted(&held, world))
        return;
    const double apart_rad = vec3_angle_rad(alignment_down_key(&held), alignment_down_key(world));
    world->tilt_sigma_rad = hypot(world->tilt_sigma_rad, apart_rad);
    world->scale_sigma =
        fmax(world->scale_sigma, fabs(log(held.metres_per_unit / world->metres_per_unit)));
    world->ned_from_key = held.ned_from_key;
    world->position_m[2] = held.position_m[2];
    world->metres_per_unit = held.metres_per_unit;
    world->lag_s = held.lag_s;
}

/* A camera that is not mounted as told tilts every reading alike, and the track's own rise and fall
 * shows it. Then the attitude is not believed at all, across the track either. */
static void align_checking_tilt(anchor *a)
{
    a->expected_doubt.tilt_bias_rad = 0.0;
    align(a);
    if (!a->world.has_tilt)
        return;
    telemetry_doubt loose = a->expected_doubt, found;
    loose.tilt_bias_rad = loose_bias_rad;
    const alignment by_track = alignment_solve(&a->log, loose, &a->memory, &found);
    if (tilt_contradicted(&a->world, &by_track)) {
        a->world = by_track;
        a->expected_doubt = loose;
        a->doubt = found;
    }
}

/* The worst miss along an axis, in deviations; 0 without a scale. */
static double disagreement(const anchor *a, vec3 offset_key, const alight_pose *pose, double time_s)
{
    const alignment *world = &a->world;
    const vec3 velocity_key = track_log_velocity(&a->log, offset_key, time_s);
    const vec3 offset_m =
        vec3_scale(vec3_step(offset_key, velocity_key, -world->lag_s), world->metres_per_unit);
    const double slack_m = vec3_norm(offset_m) * (world->scale_sigma + world->tilt_sigma_rad +
                                                  fmin(world->yaw_sigma_rad, 0.5)) +
                           vec3_norm(vec3_sub(velocity_key, a->log.steady_velocity_key)) *
                               world->metres_per_unit * world->lag_sigma_s;
    const double drift =
        1.0 + fmin((time_s - a->log.keys[a->log.count - 1].time_s) / DRIFT_TIME_S, 1.0);
    double worst = 0.0;
    for (int axis = 0; axis < 3; axis++) {
        const double miss_m = pose_position_m(pose, axis) - world->position_m[axis] -
                              vec3_dot(mat3_row(world->ned_from_key, axis), offset_m);
        const double doubt = axis_doubt(&a->doubt, axis);
        worst = fmax(worst, fabs(miss_m) /
                                hypot(pose_position_sigma_m(pose, axis) * doubt * drift, slack_m));
    }
    return worst;
}

/* Takes the position out of a pose that the pictures contradict. Photos are given more room, as a
 * few of them say little of how noisy telemetry is. */
static bool admit(anchor *a, vec3 offset_key, alight_pose *pose, double time_s)
{
    *pose = screened(a, pose, time_s);
    const double limit = time_s - a->log.last_time_s > VIDEO_STEP_S ? 8.0 : 4.5;
    if (disagreement(a, offset_key, pose, time_s) <= limit) {
        a->disagreements = 0;
        return true;
    }
    if (a->disagreements++ == 0)
        a->disagreeing_since_s = time_s;
    if (time_s - a->disagreeing_since_s >= lasting_s)
        forget_positions(a);
    else
        pose->north_m = pose->east_m = pose->down_m = NAN;
    return false;
}

bool anchor_add_key(anchor *a, key_link link, const alight_pose *pose, double time_s)
{
    alight_pose kept = *pose;
    const bool agrees = admit(a, link.old_from_new.translation, &kept, time_s);
    key_record *last = &a->log.keys[a->log.count - 1];
    last->metres_per_unit = a->world.scale_sigma < 0.2 ? a->world.metres_per_unit : 0.0;
    last->scale_sigma = a->world.scale_sigma;
    track_log_add_key(&a->log, link, time_s);
    track_log_add_pose(&a->log, &kept, time_s, rigid_identity(), 0);
    align_checking_tilt(a);
    return agrees;
}

bool anchor_add_frame(anchor *a, rigid key_from_frame, int stretch, const alight_pose *pose,
                      double time_s)
{
    alight_pose kept = *pose;
    const bool agrees = admit(a, key_from_frame.translation, &kept, time_s);
    track_log_add_pose(&a->log, &kept, time_s, key_from_frame, stretch);
    if (++a->frames_since_alignment >= FRAMES_PER_ALIGNMENT)
        align(a);
    return agrees;
}
