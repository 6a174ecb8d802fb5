#include "motion/odometry.h"

#include "geometry/attitude.h"
#include "motion/key_pair.h"
#include "motion/resection.h"

#include <string.h>

/* Parallax is travel as a share of the distance to the ground. The first sheets come early, so that
 * there is an answer; later ones wait, as depth improves in proportion. */
static const double wanted_parallax[] = {0.08, 0.15, 0.2};
static const double least_parallax_px = 14.0;

static const double calibrated_bend_sigma = 0.008;

/* More slices of a sheet would each cost less than its key frame does anyway. */
enum { MOST_SLICES = 10 };

/* From a key to its sheet. Any longer, and faces leave the view before they are reported. */
static const double longest_draft_s = 0.25;

static const double untimed_step_s = 1.0; /* for frames that have no time */

void odometry_reset(odometry *o, const alight_camera *camera, double flatness_m, double span_m)
{
    o->optics = (lens){*camera, 0.0};
    o->bend_sigma = camera->calibrated ? calibrated_bend_sigma : NOMINAL_BEND_SIGMA;
    o->flatness_m = flatness_m;
    o->span_m = span_m;
    o->key = &o->pictures[0];
    o->now = &o->pictures[1];
    o->spare = &o->pictures[2];
    o->former = &o->pictures[3];
    o->has_key = o->has_spare = false;
    anchor_reset(&o->tie);
    o->watch = (freeze_watch){0};
    shutter_reset(&o->shutter);
    o->good_pair_count = 0;
    o->time_s = 0.0;
    o->last_told_s = NAN;
    map_clear(&o->map);
}

static void swap_pictures(picture **a, picture **b)
{
    picture *held = *a;
    *a = *b;
    *b = held;
}

/* What was worked out from the key and the newest sheet together. */
static void forget_key_depths(odometry *o)
{
    memset(o->key_inverse_depths, 0, sizeof o->key_inverse_depths);
    o->changes.prepared = false;
}

/* Makes *image the key, and leaves the old key's memory there. */
static void adopt_key(odometry *o, picture **image, const alight_pose *pose, double time_s,
                      bool keep_moving)
{
    swap_pictures(&o->key, image);
    picture_find_features(o->key);
    tracker_start(&o->follower, o->key, &o->optics, keep_moving);
    forget_key_depths(o);
    o->key_pose = *pose;
    o->last_followed_s = time_s;
    o->key_from_now = rigid_identity();
    o->first_pair_count = o->frames_since_key = 0;
    o->has_key = true;
    o->watch.anchored = false;
}

static void start_chain(odometry *o, const alight_pose *pose, double time_s)
{
    map_clear(&o->map);
    o->chain_sheets = o->history.count = o->draft.slices_left = 0;
    changes_forget(&o->changes);
    anchor_start(&o->tie, pose, time_s);
}

/* False if telemetry disagrees. */
static bool extend_chain(odometry *o, key_link link, const alight_pose *pose)
{
    map_advance(&o->map, link.old_from_new, link.turn_sigma_rad,
                hypot(link.along_sigma, link.across_sigma));
    history_advance(&o->history, o->key->detail.levels[0], link.old_from_new);
    return anchor_add_key(&o->tie, link, pose, o->time_s);
}

static recognise_hint hint_from(const odometry *o, const alight_pose *from, double since_s,
                                const alight_pose *pose)
{
    const mat3 turn =
        mat3_mul(mat3_transpose(attitude_ned_from_camera(pose)), attitude_ned_from_camera(from));
    const bool told = !isnan(pose->yaw_deg + from->yaw_deg);
    return (recognise_hint){told ? atan2(turn.m[1][0] - turn.m[0][1], turn.m[0][0] + turn.m[1][1])
                                 : 0,
                            told, o->time_s - since_s > VIDEO_STEP_S};
}

static bool follow_spare(odometry *o, const alight_pose *pose)
{
    if (!o->has_spare)
        return false;
    picture_find_features(o->spare);
    tracker_start(&o->spare_follower, o->spare, &o->optics, false);
    if (!tracker_follow(&o->spare_follower, o->now,
                        hint_from(o, &o->spare_pose, o->spare_time_s, pose)))
        return false;
    start_chain(o, &o->spare_pose, o->spare_time_s);
    adopt_key(o, &o->spare, &o->spare_pose, o->spare_time_s, false);
    o->follower = o->spare_follower;
    return true;
}

/* A few bad video frames must not cost the map, so the key is kept until two frames match without
 * it. Among photos the one before is far likelier to match, and is tried first. */
static bool follow(odometry *o, const alight_pose *pose, double previous_s)
{
    const bool video = o->time_s - previous_s <= VIDEO_STEP_S;
    const bool followed =
        (!video && follow_spare(o, pose)) ||
        tracker_follow(&o->follower, o->now, hint_from(o, &o->key_pose, previous_s, pose)) ||
        (video && o->time_s - o->last_followed_s > VIDEO_STEP_S && follow_spare(o, pose));
    o->has_spare = !followed;
    if (!followed) {
        swap_pictures(&o->spare, &o->now);
        o->spare_pose = *pose;
        o->spare_time_s = o->time_s;
    }
    return followed;
}

/* How many of the coming frames share the work on a sheet. It must be done in time, and
 * before the next key is likely. The first of a chain is wanted at once, as nothing stands in. */
static int count_slices(const odometry *o, double step_s)
{
    const int slices =
        (int)fmin(longest_draft_s / step_s, min_int(MOST_SLICES, o->frames_since_key - 1));
    return o->map.newest >= 0 && slices >= 2 ? slices : 1;
}

static void advance_draft(odometry *o, bool finish)
{
    if (!sheet_draft_advance(&o->draft, finish))
        return;
    map_add_sheet(&o->map, &o->draft.layer);
    forget_key_depths(o);
    changes_forget(&o->changes);
}

/* From the former key and the key. */
static void start_draft(odometry *o, const key_pair *pair, int slices)
{
    /* Without a scale, fmax leaves the shares of the distance. */
    const double distance = 1.0 / vec3_norm(pair->view.plane),
                 unit_m = o->tie.world.metres_per_unit;
    const facet_lengths lengths = {
        fmin(fmax(o->flatness_m / unit_m, 0.002 * distance), 0.03 * distance),
        fmax(o->span_m / unit_m, 0.02 * distance)};
    const lens optics = {o->optics.camera, pair->view.best.bend};
    const parallax_task task = {&o->former->detail, &o->key->detail, optics,
                                pair->view,         pair->points,    pair->count};
    sheet_draft_start(&o->draft, &task, lengths, &o->history, slices);
    o->draft.layer.view = pair->view;
    o->draft.layer.shape = pair->shape;
    o->draft.layer.time_s = o->time_s;
    o->chain_sheets++;
    if (slices == 1)
        advance_draft(o, true);
}

static void find_changes(odometry *o, rigid key_from_now)
{
    changes_find(&o->changes, &o->map, &o->optics, &o->key->detail, &o->now->detail, key_from_now);
}

/* Makes this frame the key, with a sheet from its parallax against the old one. */
static bool add_stereo_key(odometry *o, const alight_pose *pose, double step_s,
                           bool *telemetry_agrees)
{
    key_pair pair;
    if (!key_pair_solve(o, pose, &pair))
        return false;
    const int slices = count_slices(o, step_s);
    if (slices > 1) {
        /* The link is the better motion, but only the map's own fits the map's depths. */
        find_changes(o, key_pair_locate(o, false) ? o->key_from_now : pair.link.old_from_new);
        changes_carry(&o->changes, pair.link.old_from_new);
    }
    anchor_place_held(&o->tie, plane_moved(pair.view.best.old_from_new, pair.view.plane));
    *telemetry_agrees = extend_chain(o, pair.link, pose);
    if (!o->optics.camera.calibrated && isfinite(o->tie.world.bend)) {
        o->optics.bend = fmin(fmax(o->tie.world.bend, -0.06), 0.6);
        o->bend_sigma = fmax(fmin(o->tie.world.bend_sigma, o->bend_sigma), calibrated_bend_sigma);
    }
    adopt_key(o, &o->now, pose, o->time_s, true);
    swap_pictures(&o->former, &o->now);
    start_draft(o, &pair, slices);
    return true;
}

/* The view has changed without travel, as in a turn: a new key, and no new sheet. False if
 * telemetry disagrees. */
static bool add_turned_key(odometry *o, const alight_pose *pose)
{
    const double distance = 1.0 / vec3_norm(sheet_plane_key(&o->map.sheets[o->map.newest]));
    const double travel_sigma = 2e-3 * distance + 0.02 * vec3_norm(o->key_from_now.translation);
    const key_link link = {.old_from_new = o->key_from_now,
                           .turn_sigma_rad = 3e-3,
                           .along_sigma = travel_sigma,
                           .across_sigma = travel_sigma,
                           .unit_sigma = 3e-3};
    /* The changed picture is about to be the key, and they would not be found again. */
    for (int i = 0; i < o->changes.count; i++)
        map_contradict(&o->map, o->changes.points_key[i], o->changes.reach);
    changes_forget(&o->changes);
    const bool agrees = extend_chain(o, link, pose);
    adopt_key(o, &o->now, pose, o->time_s, true);
    return agrees;
}

typedef struct {
    double progress; /* 1 is enough parallax for the next sheet */
    bool measurable; /* enough for any sheet */
    bool poor;       /* a video frame that suddenly matches badly: blurred or half lost */
    bool fading;     /* too little of the key is left */
    bool due;        /* it should be the next key */
} frame_standing;

static frame_standing weigh_frame(odometry *o)
{
    const tracker *t = &o->follower;
    const int pair_count = t->pairs.count;
    const double parallax = homography_parallax(t->now_from_key);
    /* Sideways travel counts more: it brings ground into view that no sheet covers. */
    const vec2 centre = homography_apply(t->now_from_key, (vec2){0, 0});
    const double sideways = fmin(hypot(centre.x, centre.y), parallax);
    const double enough = parallax * o->optics.camera.fx_px / least_parallax_px;
    const bool video = o->time_s - o->last_followed_s <= VIDEO_STEP_S;
    frame_standing s = {
        .progress =
            fmin(hypot(parallax, sideways) / wanted_parallax[min_int(o->chain_sheets, 2)], enough),
        .measurable = enough >= 1.0,
        .poor = video && 4 * pair_count < 3 * o->good_pair_count &&
                o->time_s - o->last_good_s <= VIDEO_STEP_S};
    o->last_followed_s = o->time_s;
    if (s.poor)
        return s;
    o->first_pair_count = o->first_pair_count ? o->first_pair_count : pair_count;
    o->good_pair_count = pair_count;
    o->last_good_s = o->time_s;
    s.fading = 5 * pair_count < 3 * o->first_pair_count || 4 * pair_count < o->key->leading_count;
    s.due = s.progress >= 1.0 || s.fading || !video;
    return s;
}

static alight_why place_frame(odometry *o, const alight_pose *pose, double step_s)
{
    frame_standing s = weigh_frame(o);
    o->frames_since_key++;
    if (o->draft.slices_left > 0) {
        /* A key that comes early waits a frame, so that readers see each sheet as the newest. */
        advance_draft(o, s.due);
        s.due = s.fading = false;
    }
    const int stretch = (int)fmin(s.progress * KEY_STRETCHES, KEY_STRETCHES);
    bool agrees = true;
    if (s.due && s.measurable && add_stereo_key(o, pose, step_s, &agrees))
        return agrees ? ALIGHT_WHY_NONE : ALIGHT_WHY_TELEMETRY;

    const bool mapped = o->map.newest >= 0;
    if (!mapped || !key_pair_locate(o, false)) {
        if (s.due && (s.fading || s.progress > 2.0)) {
            start_chain(o, pose, o->time_s);
            adopt_key(o, &o->now, pose, o->time_s, true);
        } else if (!mapped && !s.poor) {
            anchor_hold(&o->tie,
                        (unplaced_frame){o->follower.now_from_key, *pose, o->time_s, stretch});
        }
        return mapped ? ALIGHT_WHY_NO_MATCH : ALIGHT_WHY_NO_PARALLAX;
    }
    find_changes(o, o->key_from_now);
    agrees = s.fading ? add_turned_key(o, pose)
                      : anchor_add_frame(&o->tie, o->key_from_now, stretch, pose, o->time_s);
    return agrees ? ALIGHT_WHY_NONE : ALIGHT_WHY_TELEMETRY;
}

/* Travel past the main plane is told from a turn by that plane's direction. Until it is measured it
 * is taken to be level, or to face a camera that looks ahead. */
static void measure_step(odometry *o, const alight_pose *pose, double step_s)
{
    const vec3 down = mat3_row(attitude_ned_from_camera(pose), 2);
    vec3 normal = down.z > 0.5 ? down : (vec3){0, 0, 1};
    if (o->map.newest >= 0)
        normal = vec3_unit(mat3_apply(mat3_transpose(o->key_from_now.rotation),
                                      sheet_plane_key(&o->map.sheets[o->map.newest])));
    const rigid now_from_last = resection_by_plane(o->follower.frame_step, normal);
    o->turn_rad = rotation_to_vector(mat3_transpose(now_from_last.rotation));
    shutter_learn(&o->shutter, &o->optics.camera, o->follower.frame_step, normal, now_from_last,
                  step_s);
}

alight_why odometry_step(odometry *o, const alight_image *image, int shrink_factor,
                         const alight_pose *pose, vec3 spin_radps)
{
    const double previous_s = o->time_s, step_s = pose->time_s - o->last_told_s;
    o->time_s += isnan(step_s) ? untimed_step_s : step_s;
    o->last_told_s = pose->time_s;
    o->changes.count = o->changes.carried_count;
    o->turn_rad = (vec3){NAN, NAN, NAN};
    const grey plain = grey_shrink(image, shrink_factor, o->plain);
    if (freeze_repeats(&o->watch, plain))
        return ALIGHT_WHY_FROZEN;
    const alight_image straight = shutter_undo(&o->shutter, plain, &o->optics.camera, spin_radps);
    pyramid_build(&o->now->detail, &straight, 1, o->plain_pyramid);
    o->now->has_features = false;
    o->now->skew_sigma = shutter_skew_sigma(&o->shutter);
    if (!o->has_key) {
        start_chain(o, pose, o->time_s);
        adopt_key(o, &o->now, pose, o->time_s, false);
        return ALIGHT_WHY_NO_PARALLAX;
    }
    if (!follow(o, pose, previous_s))
        return ALIGHT_WHY_NO_MATCH;
    if (freeze_stands_still(&o->watch, o->follower.now_from_key, o->optics.camera.fx_px, pose,
                            o->time_s))
        return ALIGHT_WHY_FROZEN;
    if (o->last_followed_s == previous_s)
        measure_step(o, pose, o->time_s - previous_s);
    return place_frame(o, pose, o->time_s - previous_s);
}
