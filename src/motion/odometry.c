#include "motion/odometry.h"

#include "base/statistics.h"
#include "geometry/attitude.h"
#include "motion/polish.h"
#include "motion/resection.h"

/* Parallax is travel as a share of the distance to the ground. The first sheets come early, so that
 * there is an answer; later ones wait, as depth improves in proportion. */
static const double wanted_parallax[] = {0.08, 0.15, 0.2};
static const double least_parallax_px = 14.0;

static const double calibrated_bend_sigma = 0.008;
static const double one_pair_bend_sigma = 0.02; /* real lenses are not quite of the model's shape */
static const double untimed_step_s = 1.0;       /* for frames that have no time */

enum { LEAST_KNOWN_DEPTHS = 12 };

void odometry_reset(odometry *o, const alight_camera *camera, double flatness_m, double span_m)
{
    o->optics = (lens){*camera, 0.0};
    o->bend_sigma = camera->calibrated ? calibrated_bend_sigma : NOMINAL_BEND_SIGMA;
    o->flatness_m = flatness_m;
    o->span_m = span_m;
    o->key = &o->pictures[0];
    o->now = &o->pictures[1];
    o->spare = &o->pictures[2];
    o->has_key = o->has_spare = false;
    anchor_reset(&o->tie);
    o->watch = (freeze_watch){0};
    o->good_pair_count = 0;
    o->time_s = 0.0;
    o->last_pose = alight_pose_unknown();
    map_clear(&o->map);
}

static void swap_pictures(picture **a, picture **b)
{
    picture *held = *a;
    *a = *b;
    *b = held;
}

/* Makes *image the key, and leaves the old key's memory there. */
static void adopt_key(odometry *o, picture **image, const alight_pose *pose, double time_s,
                      bool keep_moving)
{
    swap_pictures(&o->key, image);
    picture_find_features(o->key);
    tracker_start(&o->follower, o->key, &o->optics, keep_moving);
    for (int i = 0; i < o->key->feature_count && o->map.newest >= 0; i++)
        o->key_inverse_depths[i] = map_inverse_depth(&o->map, o->follower.tracks[i].key_ideal);
    o->key_pose = *pose;
    o->key_time_s = o->last_followed_s = time_s;
    o->key_from_now = rigid_identity();
    o->first_pair_count = 0;
    o->has_key = true;
    o->watch.anchored = o->changes.prepared = false;
}

static void start_chain(odometry *o, const alight_pose *pose, double time_s)
{
    map_clear(&o->map);
    o->chain_sheets = o->history.count = 0;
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

/* From the followed points whose depth is known. Where too few are, the main plane may stand in. */
static bool locate_frame(odometry *o, bool measured_only)
{
    const tracker *t = &o->follower;
    const vec3 plane_key = sheet_plane_key(&o->map.sheets[o->map.newest]);
    point_pairs pairs;
    double inverse_depths[MAX_POINT_PAIRS];
    for (int attempt = 0; attempt < (measured_only ? 1 : 2); attempt++) {
        pairs.count = 0;
        for (int i = 0; i < t->pairs.count; i++) {
            const vec2 key = {t->pairs.from_x[i], t->pairs.from_y[i]};
            const double w = o->key_inverse_depths[t->pair_features[i]];
            inverse_depths[pairs.count] = isnan(w) ? plane_inverse_depth(plane_key, key) : w;
            if (attempt > 0 || !isnan(w))
                point_pairs_add(&pairs, key, (vec2){t->pairs.to_x[i], t->pairs.to_y[i]});
        }
        if (pairs.count >= max_int(20, measured_only ? t->pairs.count / 2 : 0) &&
            resection_solve(&pairs, inverse_depths, t->now_from_key, plane_key,
                            o->optics.camera.fx_px, &o->key_from_now))
            return true;
    }
    return false;
}

/* How well the map's depths gave the camera's turn. A map that is tilted by some angle turns the
 * camera by that times the parallax; one that the lens has bowed does so in sideways travel. */
static double located_turn_sigma_rad(const odometry *o)
{
    const vec3 heading = vec3_unit(o->key_from_now.translation);
    const double bow_rad = hypot(heading.x, heading.y) * (0.01 + 2.0 * o->bend_sigma);
    const double tilt_rad = o->map.sheets[o->map.newest].shape.tilt_rad;
    return hypot(0.03 * RAD_PER_DEG,
                 homography_parallax(o->follower.now_from_key) * hypot(tilt_rad, bow_rad));
}

static two_view_priors priors_for(odometry *o, const alight_pose *pose)
{
    const bool told =
        !isnan(pose->roll_deg + pose->pitch_deg + o->key_pose.roll_deg + o->key_pose.pitch_deg);
    const sheet *last = o->map.newest >= 0 ? &o->map.sheets[o->map.newest] : NULL;
    const bool ambiguous = last && last->view.ambiguous;
    /* A map that may have taken the wrong solution would only vote for it again, against telemetry.
     * Without telemetry it at least keeps the chain to one solution. */
    const bool located = last && !(ambiguous && told) && locate_frame(o, true);
    const vec3 none = {NAN, NAN, NAN};
    /* Most of an attitude's error changes slowly, and drops out of a difference. */
    const double sigma_deg =
        fmax(pose->tilt_sigma_deg, o->key_pose.tilt_sigma_deg) * o->tie.doubt.tilt;
    const double fresh_deg = fmax(0.3 * sigma_deg, fmin(sigma_deg, 0.3));
    return (two_view_priors){
        .down_old = track_log_told_down(&o->tie.log),
        .down_new = mat3_row(attitude_ned_from_camera(pose), 2),
        .down_sigma_rad = told ? M_SQRT2 * fresh_deg * RAD_PER_DEG : NAN,
        .turn = o->key_from_now.rotation,
        .turn_sigma_rad = located ? located_turn_sigma_rad(o) : NAN,
        .plane_old = last ? sheet_plane_key(last) : none,
        .rival_old =
            ambiguous ? mat3_apply(last->key_from_sheet.rotation, last->view.rival_plane) : none,
        .lead_old = ambiguous ? last->view.lead : 0.0,
        .bend_sigma = o->bend_sigma,
        .hold_bend = o->optics.camera.calibrated};
}

/* The length of the new travel in the chain's unit, from ground that both this pair and the map
 * have measured. Photos that overlap by half share none; then the main plane is taken to go on. */
static double carry_unit(const odometry *o, const two_view *view, const vec3 *points,
                         const int16_t *features, int count, double *sigma)
{
    *sigma = 1e-3;
    if (o->map.newest < 0)
        return vec3_norm(view->plane);
    const vec3 plane_key = sheet_plane_key(&o->map.sheets[o->map.newest]);
    double measured[MAX_POINT_PAIRS], assumed[MAX_POINT_PAIRS], median = 0.0;
    int measured_count = 0, assumed_count = 0;
    for (int i = 0; i < count; i++) {
        const vec3 point_key = rigid_apply(view->best.old_from_new, points[i]);
        const double by_map = o->key_inverse_depths[features[i]] * point_key.z;
        if (by_map > 0.0)
            measured[measured_count++] = -log(by_map);
        if (vec3_dot(plane_key, point_key) > 0.0)
            assumed[assumed_count++] = -log(vec3_dot(plane_key, point_key));
    }
    if (measured_count >= LEAST_KNOWN_DEPTHS) {
        *sigma =
            hypot(robust_sigma(measured, measured_count, &median) / sqrt(LEAST_KNOWN_DEPTHS), 2e-3);
    } else if (assumed_count > 0) {
        const vec3 plane_now = mat3_apply(view->best.old_from_new.rotation, view->plane);
        *sigma = 0.02 + robust_sigma(assumed, assumed_count, &median) +
                 0.3 * vec3_angle_rad(plane_key, plane_now);
    } else {
        *sigma = 1.0;
    }
    return exp(median);
}

static key_link link_of(const two_view *view, shape_sigma shape, double unit_sigma, bool solve_bend)
{
    const rigid best = view->best.old_from_new;
    const double length = vec3_norm(best.translation), parallax = length * vec3_norm(view->plane);
    key_link link = {.old_from_new = best, .unit_sigma = unit_sigma};
    /* The floors stand for what the lens model leaves out, such as a rolling shutter. */
    double turn_variance = square(5e-4) + square(0.005 * parallax);
    double depth_variance = square(shape.depth) + square(3e-3), travel_variance = 0.0;
    for (int i = 0; i < TWO_VIEW_VARIANTS; i++) {
        const rigid other = view->variants[i].old_from_new;
        const vec3 turn =
            rotation_to_vector(mat3_mul(other.rotation, mat3_transpose(best.rotation)));
        const vec3 travel = vec3_sub(other.translation, best.translation);
        if (solve_bend && i == TWO_VIEW_BEND_VARIANT) {
            /* The unit is the map's: where the ground would be further, the travel is less. */
            const double per_bend = 1.0 / (view->variants[i].bend - view->best.bend);
            link.bend = view->best.bend;
            link.bend_sigma = hypot(view->bend_sigma, one_pair_bend_sigma);
            link.turn_per_bend_rad = vec3_scale(turn, per_bend);
            link.travel_per_bend =
                vec3_scale(vec3_step(travel, best.translation, -shape.depth_by_bend), per_bend);
            depth_variance -= square(shape.depth_by_bend);
        } else {
            turn_variance += vec3_dot(turn, turn);
            travel_variance += vec3_dot(travel, travel);
        }
    }
    link.turn_sigma_rad = sqrt(turn_variance);
    link.along_sigma = length * sqrt(depth_variance);
    link.across_sigma = sqrt(travel_variance + square(0.005 * length));
    return link;
}

static void measure_sheet(odometry *o, const parallax_task *task, shape_sigma shape)
{
    sheet *layer = map_add_sheet(&o->map);
    layer->view = *task->view;
    layer->time_s = o->time_s;
    layer->shape = shape;
    const grey detail = parallax_measure(task, &o->parallax, &layer->ground);
    /* Without a scale, fmax leaves the shares of the distance. */
    const double distance = 1.0 / vec3_norm(task->view->plane),
                 unit_m = o->tie.world.metres_per_unit;
    const facet_lengths lengths = {
        fmin(fmax(o->flatness_m / unit_m, 0.002 * distance), 0.03 * distance),
        fmax(o->span_m / unit_m, 0.02 * distance)};
    facets_find(&layer->ground, task->view, lengths, &o->scratch.regions, &layer->faces);
    polish_facets(&(polish_task){detail, layer->ground.grid, task->optics, &o->history},
                  o->scratch.regions.queue, &layer->faces);
    o->chain_sheets++;
}

/* Makes this frame the key, with a sheet from its parallax against the old one. */
static bool add_stereo_key(odometry *o, const alight_pose *pose, bool *telemetry_agrees)
{
    const tracker *t = &o->follower;
    const two_view_priors priors = priors_for(o, pose);
    two_view view;
    double inverse_depths[MAX_POINT_PAIRS];
    if (!two_view_solve(&t->pairs, t->now_from_key, &o->optics, &priors, &view, inverse_depths))
        return false;
    vec3 points[MAX_POINT_PAIRS];
    int16_t features[MAX_POINT_PAIRS];
    int count = 0;
    for (int i = 0; i < t->pairs.count; i++) {
        const vec2 bent = lens_bend((vec2){t->pairs.to_x[i], t->pairs.to_y[i]}, o->optics.bend);
        features[count] = t->pair_features[i];
        points[count] =
            vec3_scale(vec2_ray(lens_straighten(bent, view.best.bend)), 1.0 / inverse_depths[i]);
        count += !isnan(inverse_depths[i]);
    }
    const shape_sigma shape = two_view_shape_sigma(&view, points, count);
    double unit_sigma = 0.0;
    const double length = carry_unit(o, &view, points, features, count, &unit_sigma);
    if (!isfinite(shape.depth + shape.tilt_rad + length))
        return false;
    if (o->map.newest >= 0)
        unit_sigma =
            hypot(unit_sigma, 0.5 * hypot(shape.depth, o->map.sheets[o->map.newest].shape.depth));
    two_view_rescale(&view, length);
    for (int i = 0; i < count; i++)
        points[i] = vec3_scale(points[i], length);
    anchor_place_held(&o->tie, plane_moved(view.best.old_from_new, view.plane));
    const bool solve_bend = !o->optics.camera.calibrated;
    *telemetry_agrees = extend_chain(o, link_of(&view, shape, unit_sigma, solve_bend), pose);
    if (solve_bend && isfinite(o->tie.world.bend)) {
        o->optics.bend = fmin(fmax(o->tie.world.bend, -0.06), 0.6);
        o->bend_sigma = fmax(fmin(o->tie.world.bend_sigma, o->bend_sigma), calibrated_bend_sigma);
    }
    const lens optics = {o->optics.camera, view.best.bend};
    measure_sheet(o,
                  &(parallax_task){&o->key->detail, &o->now->detail, &optics, &view, points, count},
                  shape);
    adopt_key(o, &o->now, pose, o->time_s, true);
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
    o->changes.count = 0;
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

static alight_why place_frame(odometry *o, const alight_pose *pose)
{
    const frame_standing s = weigh_frame(o);
    const int stretch = (int)fmin(s.progress * KEY_STRETCHES, KEY_STRETCHES);
    bool agrees = true;
    if (s.due && s.measurable && add_stereo_key(o, pose, &agrees))
        return agrees ? ALIGHT_WHY_NONE : ALIGHT_WHY_TELEMETRY;

    const bool mapped = o->map.newest >= 0;
    if (!mapped || !locate_frame(o, false)) {
        if (s.due && (s.fading || s.progress > 2.0)) {
            start_chain(o, pose, o->time_s);
            adopt_key(o, &o->now, pose, o->time_s, true);
        } else if (!mapped && !s.poor) {
            anchor_hold(&o->tie,
                        (unplaced_frame){o->follower.now_from_key, *pose, o->time_s, stretch});
        }
        return mapped ? ALIGHT_WHY_NO_MATCH : ALIGHT_WHY_NO_PARALLAX;
    }
    changes_find(&o->changes, &o->map, &o->optics, &o->key->detail, &o->now->detail,
                 o->key_from_now);
    agrees = s.fading ? add_turned_key(o, pose)
                      : anchor_add_frame(&o->tie, o->key_from_now, stretch, pose, o->time_s);
    return agrees ? ALIGHT_WHY_NONE : ALIGHT_WHY_TELEMETRY;
}

alight_why odometry_step(odometry *o, const alight_image *image, int shrink_factor,
                         const alight_pose *pose)
{
    const double previous_s = o->time_s, step_s = pose->time_s - o->last_pose.time_s;
    o->time_s += isnan(step_s) ? untimed_step_s : step_s;
    o->last_pose = *pose;
    pyramid_build(&o->now->detail, image, shrink_factor, o->scratch.pyramid);
    o->now->has_features = false;
    o->changes.count = 0;
    if (freeze_repeats(&o->watch, o->now->detail.levels[1]))
        return ALIGHT_WHY_FROZEN;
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
    return place_frame(o, pose);
}
