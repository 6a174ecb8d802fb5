#include "motion/key_pair.h"

#include "base/statistics.h"
#include "geometry/attitude.h"
#include "motion/resection.h"

enum { LEAST_KNOWN_DEPTHS = 12 };

static const double one_pair_bend_sigma = 0.02; /* real lenses are not quite of the model's shape */

static double key_inverse_depth(odometry *o, int index)
{
    if (o->key_inverse_depths[index] == 0.0)
        o->key_inverse_depths[index] =
            map_inverse_depth(&o->map, o->follower.tracks[index].key_ideal);
    return o->key_inverse_depths[index];
}

bool key_pair_locate(odometry *o, bool measured_only)
{
    const tracker *t = &o->follower;
    const vec3 plane_key = sheet_plane_key(&o->map.sheets[o->map.newest]);
    point_pairs pairs;
    double inverse_depths[MAX_POINT_PAIRS];
    for (int attempt = 0; attempt < (measured_only ? 1 : 2); attempt++) {
        pairs.count = 0;
        for (int i = 0; i < t->pairs.count; i++) {
            const vec2 key = {t->pairs.from_x[i], t->pairs.from_y[i]};
            const double w = key_inverse_depth(o, t->pair_features[i]);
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
    const bool located = last && !(ambiguous && told) && key_pair_locate(o, true);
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
static double carry_unit(odometry *o, const two_view *view, const vec3 *points,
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
        const double by_map = key_inverse_depth(o, features[i]) * point_key.z;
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

bool key_pair_solve(odometry *o, const alight_pose *pose, key_pair *out)
{
    const tracker *t = &o->follower;
    const two_view_priors priors = priors_for(o, pose);
    two_view view;
    double inverse_depths[MAX_POINT_PAIRS];
    if (!two_view_solve(&t->pairs, t->now_from_key, &o->optics, &priors, &view, inverse_depths))
        return false;
    const double skew_sigma = hypot(o->key->skew_sigma, o->now->skew_sigma);
    view.lens_tilt_sigma_rad =
        hypot(view.lens_tilt_sigma_rad, 1.5 * skew_sigma / vec3_norm(view.plane));
    vec3 *points = out->points;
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
    out->view = view;
    out->shape = shape;
    out->link = link_of(&view, shape, unit_sigma, !o->optics.camera.calibrated);
    out->link.turn_sigma_rad = hypot(out->link.turn_sigma_rad, skew_sigma);
    out->count = count;
    return true;
}
