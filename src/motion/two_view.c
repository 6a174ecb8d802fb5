/* Minimises the Sampson distance to the epipolar lines, from both motions that the homography
 * allows. Flat ground fits the two equally, so the priors choose, and what they leave open goes
 * into the deviations. */
#include "motion/two_view.h"

#include "base/cholesky.h"
#include "base/least_squares.h"
#include "base/simd.h"
#include "base/statistics.h"
#include "geometry/plane.h"

enum { PARAMETERS = 6, PRIORS = 7, LEAST_INLIERS = 16 };

/* Lens and shutter errors are shared by neighbouring points, so more than this add no knowledge. */
static const double independent_points = 80.0;
static const double same_plane_rad = 1.5 * RAD_PER_DEG;
static const double expected_prior_score = 6.0;

typedef struct {
    point_pairs bent; /* with the lens's bend put back, so that another can be tried */
    const two_view_priors *priors;
    double focal_px, bend_sigma;
    stereo start;
} epipolar_fit;

static stereo stereo_at(const stereo *start, const double *p)
{
    const vec3 travel = start->old_from_new.translation, u = vec3_perpendicular(travel);
    const vec3 moved = vec3_step(vec3_step(travel, u, p[3]), vec3_cross(travel, u), p[4]);
    const mat3 turn = rotation_from_vector((vec3){p[0], p[1], p[2]});
    return (stereo){{mat3_mul(turn, start->old_from_new.rotation), vec3_unit(moved)},
                    start->bend + p[5]};
}

static inline vec2 old_point(const point_pairs *bent, int i, double bend)
{
    return lens_straighten((vec2){bent->from_x[i], bent->from_y[i]}, bend);
}

static inline vec2 new_point(const point_pairs *bent, int i, double bend)
{
    return lens_straighten((vec2){bent->to_x[i], bent->to_y[i]}, bend);
}

/* With Cauchy's loss, so that a prior that lies gives way to the pictures. */
static void add_soft_prior(vec3 miss, double sigma, double *out)
{
    const double excess = vec3_dot(miss, miss) / square(3.0 * sigma) + 1e-12;
    const vec3 deviations =
        isnan(sigma) ? (vec3){0, 0, 0} : vec3_scale(miss, sqrt(log1p(excess) / excess) / sigma);
    out[0] = deviations.x;
    out[1] = deviations.y;
    out[2] = deviations.z;
}

static void prior_residuals(const epipolar_fit *fit, stereo s, double *out)
{
    const two_view_priors *priors = fit->priors;
    const mat3 turn = s.old_from_new.rotation;
    if (isfinite(priors->down_sigma_rad))
        add_soft_prior(vec3_sub(mat3_apply(turn, priors->down_new), priors->down_old),
                       priors->down_sigma_rad, out);
    else /* untold, a camera keeps its tilt to within about 10 degrees */
        add_soft_prior(vec3_cross(mat3_row(turn, 2), (vec3){0, 0, 1}), 10.0 * RAD_PER_DEG, out);
    add_soft_prior(rotation_to_vector(mat3_mul(turn, mat3_transpose(priors->turn))),
                   priors->turn_sigma_rad, out + 3);
    out[6] = (s.bend - fit->start.bend) / fit->bend_sigma;
}

/* The squared gradient of an epipolar line's equation, where the noise is: before straightening.
 * Taken after it, the fit would favour a lens that shrinks the picture. */
static inline double bent_gradient2(vec3 line, double x, double y, double bend)
{
    const double gain = 1.0 / (1.0 - bend * (x * x + y * y));
    const double radial = 2.0 * bend * gain * (line.x * x + line.y * y);
    return square(gain) * (square(line.x + radial * x) + square(line.y + radial * y));
}

ALIGHT_VECTORISED static void epipolar_misses_px(const void *context, const double *parameters,
                                                 double *restrict out)
{
    const epipolar_fit *fit = context;
    const stereo s = stereo_at(&fit->start, parameters);
    const vec3 t = s.old_from_new.translation;
    const mat3 essential =
        mat3_mul((mat3){{{0, -t.z, t.y}, {t.z, 0, -t.x}, {-t.y, t.x, 0}}}, s.old_from_new.rotation);
    const mat3 transposed = mat3_transpose(essential);
    const int count = fit->bent.count;
    for (int i = 0; i < count; i++) {
        const vec2 old = old_point(&fit->bent, i, s.bend), new = new_point(&fit->bent, i, s.bend);
        const vec3 in_old = mat3_apply(essential, vec2_ray(new));
        const vec3 in_new = mat3_apply(transposed, vec2_ray(old));
        out[i] = fit->focal_px * vec3_dot(vec2_ray(old), in_old) /
                 sqrt(bent_gradient2(in_old, fit->bent.from_x[i], fit->bent.from_y[i], s.bend) +
                      bent_gradient2(in_new, fit->bent.to_x[i], fit->bent.to_y[i], s.bend) + 1e-12);
    }
    prior_residuals(fit, s, out + count);
}

/* Inverse depth in the new camera. *weight is the square of the parallax that one unit of it makes:
 * nothing at the point that the camera moves toward. */
static double triangulate(rigid old_from_new, vec2 old, vec2 new, double *weight)
{
    const vec3 ray = mat3_apply(old_from_new.rotation, vec2_ray(new)), t = old_from_new.translation;
    const vec2 gap = {ray.x - old.x * ray.z, ray.y - old.y * ray.z};
    const vec2 line = {old.x * t.z - t.x, old.y * t.z - t.y};
    *weight = line.x * line.x + line.y * line.y + 1e-18;
    return (gap.x * line.x + gap.y * line.y) / *weight;
}

typedef struct {
    stereo motion;
    vec3 plane;
    fit_problem problem;
    double parameters[PARAMETERS];
    double noise_px, score;
    int inliers;
    double misses_px[MAX_POINT_PAIRS + PRIORS], inverse_depths[MAX_POINT_PAIRS];
} solution;

static double inlier_noise_px(const double *misses_px, int count)
{
    double sizes[MAX_POINT_PAIRS] = {0};
    int near = 0;
    for (int i = 0; i < count; i++)
        if (fabs(misses_px[i]) < 3.0)
            sizes[near++] = fabs(misses_px[i]);
    return near ? fmax(1.4826 * quantile(sizes, near, 0.5), 0.06) : 3.0;
}

static void set_noise(fit_problem *problem, double noise_px)
{
    problem->outlier_scale = 3.5 * noise_px;
    problem->data_sigma = noise_px * sqrt(fmax(1.0, problem->data_count / independent_points));
}

/* Triangulates the pairs that fit, and refits the main plane to them. */
static void find_structure(const epipolar_fit *fit, solution *s)
{
    double weights[MAX_POINT_PAIRS];
    const double bend = s->motion.bend;
    s->inliers = 0;
    for (int i = 0; i < fit->bent.count; i++) {
        const double w = triangulate(s->motion.old_from_new, old_point(&fit->bent, i, bend),
                                     new_point(&fit->bent, i, bend), &weights[i]);
        const bool fits = fabs(s->misses_px[i]) < 4.0 * s->noise_px && w > 0.0;
        s->inverse_depths[i] = fits ? w : NAN;
        s->inliers += fits;
    }
    for (int pass = 0; pass < 6 && s->inliers >= LEAST_INLIERS; pass++) {
        const double tolerance = (1.5 + (32 >> pass)) / fit->focal_px;
        plane_sums sums = {0};
        for (int i = 0; i < fit->bent.count; i++) {
            const vec2 new = new_point(&fit->bent, i, bend);
            const double miss = s->inverse_depths[i] - plane_inverse_depth(s->plane, new);
            if (isfinite(miss))
                plane_sums_add(&sums, new, s->inverse_depths[i],
                               weights[i] / square(1.0 + weights[i] * square(miss / tolerance)));
        }
        s->plane = plane_fit(&sums);
    }
}

static void refine(epipolar_fit *fit, plane_motion start, double bend, solution *s)
{
    double *misses_px = s->misses_px;
    fit->start = (stereo){start.to_from_from, bend};
    *s =
        (solution){.plane = start.plane,
                   .problem = {epipolar_misses_px, fit, PARAMETERS, fit->bent.count, PRIORS, 0, 0}};
    epipolar_misses_px(fit, s->parameters, misses_px);
    s->noise_px = fmax(inlier_noise_px(misses_px, fit->bent.count), 0.5);
    for (int pass = 0; pass < 3; pass++) {
        set_noise(&s->problem, s->noise_px);
        fit_minimise(&s->problem, s->parameters, 8);
        epipolar_misses_px(fit, s->parameters, misses_px);
        s->noise_px = inlier_noise_px(misses_px, fit->bent.count);
    }
    s->motion = stereo_at(&fit->start, s->parameters);
    set_noise(&s->problem, s->noise_px);
    find_structure(fit, s);
}

/* What the priors hold against a solution, in squared deviations. */
static double prior_score(const epipolar_fit *fit, stereo motion, vec3 plane)
{
    const two_view_priors *priors = fit->priors;
    const vec3 plane_old = mat3_apply(motion.old_from_new.rotation, plane);
    /* The main plane is the one that it was; or else ground, and no wall. */
    double score = isfinite(priors->plane_old.z)
                       ? square(vec3_angle_rad(plane_old, priors->plane_old) / 0.3)
                       : square(square(vec3_angle_rad(plane, priors->down_new) / 0.7));
    if (vec3_angle_rad(plane_old, priors->rival_old) < vec3_angle_rad(plane_old, priors->plane_old))
        score += priors->lead_old;
    double residuals[PRIORS];
    prior_residuals(fit, motion, residuals);
    for (int i = 0; i < PRIORS - 1; i++)
        score += square(residuals[i]);
    return score;
}

/* How far the points favour b over a. On a plane they differ by noise alone, which must not count.
 */
static double points_score(const solution *a, const solution *b, int count)
{
    const double noise_px = fmin(a->noise_px, b->noise_px), outlier = 16.0;
    double sum = 0.0, squares = 1e-9;
    for (int i = 0; i < count; i++) {
        const double cost_a = isnan(a->inverse_depths[i])
                                  ? outlier
                                  : fmin(square(a->misses_px[i] / noise_px), outlier);
        const double cost_b = isnan(b->inverse_depths[i])
                                  ? outlier
                                  : fmin(square(b->misses_px[i] / noise_px), outlier);
        sum += cost_a - cost_b;
        squares += square(cost_a - cost_b);
    }
    const double deviations = sum / sqrt(squares);
    return copysign(10.0 * fmax(fabs(deviations) - 7.0, 0.0), deviations);
}

static bool find_variants(epipolar_fit *fit, const solution *best, two_view *out)
{
    /* Where the priors and the pictures disagree, one of them errs by more than it says. */
    const double strain = (prior_score(fit, best->motion, best->plane) - fit->priors->lead_old) /
                          expected_prior_score;
    out->ambiguous = out->ambiguous || strain > 3.0;
    double factor[PARAMETERS * PARAMETERS], bend_variance = 0.0;
    fit->bend_sigma = fit->priors->bend_sigma;
    if (!fit_information_factor(&best->problem, best->parameters, factor))
        return false;
    for (int i = 0; i < PARAMETERS; i++) {
        double moved[PARAMETERS] = {0};
        moved[i] = sqrt(fmax(strain, 1.0));
        cholesky_back_substitute(factor, PARAMETERS, moved);
        bend_variance += square(moved[5]);
        for (int p = 0; p < PARAMETERS; p++)
            moved[p] += best->parameters[p];
        out->variants[i] = stereo_at(&fit->start, moved);
    }
    out->bend_sigma = sqrt(bend_variance);
    return true;
}

/* In a descent the rival puts the ground square to the travel: level, whatever its slope. So until
 * it is ruled out, an interval of two deviations must reach it. */
static stereo toward_rival(const solution *best, const solution *rival)
{
    const double share = 0.55;
    const rigid a = best->motion.old_from_new, b = rival->motion.old_from_new;
    const vec3 turn = rotation_to_vector(mat3_mul(b.rotation, mat3_transpose(a.rotation)));
    const vec3 travel = vec3_step(a.translation, vec3_sub(b.translation, a.translation), share);
    return (stereo){
        {mat3_mul(rotation_from_vector(vec3_scale(turn, share)), a.rotation), vec3_unit(travel)},
        best->motion.bend};
}

bool two_view_solve(const point_pairs *pairs, mat3 new_from_old, const lens *optics,
                    const two_view_priors *priors, two_view *out, double *inverse_depths)
{
    epipolar_fit fit = {.priors = priors,
                        .focal_px = optics->camera.fx_px,
                        .bend_sigma = priors->hold_bend ? 1e-6 : priors->bend_sigma};
    vec2 centre = {0, 0};
    for (int i = 0; i < pairs->count; i++) {
        const vec2 old = {pairs->from_x[i], pairs->from_y[i]},
                   new = {pairs->to_x[i], pairs->to_y[i]};
        point_pairs_add(&fit.bent, lens_bend(old, optics->bend), lens_bend(new, optics->bend));
        centre = (vec2){centre.x + new.x / pairs->count, centre.y + new.y / pairs->count};
    }
    plane_motion starts[2];
    solution solutions[2];
    if (!homography_decompose(mat3_inverse(new_from_old), centre, starts))
        return false;
    for (int i = 0; i < 2; i++) {
        refine(&fit, starts[i], optics->bend, &solutions[i]);
        const solution *s = &solutions[i];
        const bool whole = s->inliers >= LEAST_INLIERS && isfinite(s->plane.z);
        solutions[i].score = whole ? prior_score(&fit, s->motion, s->plane) : INFINITY;
    }
    solutions[0].score += points_score(&solutions[0], &solutions[1], pairs->count);
    const int chosen = solutions[1].score < solutions[0].score;
    const solution *best = &solutions[chosen];
    if (!isfinite(best->score) || 3 * best->inliers < pairs->count || best->noise_px > 1.0 ||
        !(plane_inverse_depth(best->plane, centre) > 0.0))
        return false;

    *out = (two_view){.best = best->motion, .plane = best->plane, .noise_px = best->noise_px};
    solution *rival = &solutions[!chosen];
    if (vec3_angle_rad(rival->plane, best->plane) < same_plane_rad) {
        /* Both slid into one hollow. The start that slid further may still be the true one. */
        const int far = vec3_angle_rad(starts[1].plane, best->plane) >
                        vec3_angle_rad(starts[0].plane, best->plane);
        rival->motion = (stereo){starts[far].to_from_from, best->motion.bend};
        rival->plane = starts[far].plane;
        rival->score = best->score - prior_score(&fit, best->motion, best->plane) +
                       prior_score(&fit, rival->motion, rival->plane);
    }
    out->rival_plane = rival->plane;
    out->lead = rival->score - best->score;
    out->ambiguous =
        out->lead < square(3.7) && vec3_angle_rad(rival->plane, best->plane) > same_plane_rad;
    out->variants[PARAMETERS] = out->ambiguous ? toward_rival(best, rival) : best->motion;
    for (int i = 0; i < pairs->count; i++)
        inverse_depths[i] = best->inverse_depths[i];
    fit.start.old_from_new = starts[chosen].to_from_from;
    return find_variants(&fit, best, out);
}

void two_view_rescale(two_view *view, double factor)
{
    for (int i = -1; i < TWO_VIEW_VARIANTS; i++) {
        vec3 *travel = &(i < 0 ? &view->best : &view->variants[i])->old_from_new.translation;
        *travel = vec3_scale(*travel, factor);
    }
    view->plane = vec3_scale(view->plane, 1.0 / factor);
}

/* The plane through the points, had they been measured with another motion and lens. */
static plane_sums remeasure(stereo best, stereo other, const vec3 *points, int count)
{
    plane_sums sums = {0};
    for (int i = 0; i < count; i += 1 + count / 64) {
        const vec2 old = vec3_project(rigid_apply(best.old_from_new, points[i]));
        const vec2 new = lens_straighten(lens_bend(vec3_project(points[i]), best.bend), other.bend);
        double weight = 0.0;
        const double w =
            triangulate(other.old_from_new, lens_straighten(lens_bend(old, best.bend), other.bend),
                        new, &weight);
        plane_sums_add(&sums, new, w, weight);
    }
    return sums;
}

shape_sigma two_view_shape_sigma(const two_view *view, const vec3 *points, int count)
{
    const plane_sums best = remeasure(view->best, view->best, points, count);
    double tilt_variance = 0.0, depth_variance = 0.0, depth_by_bend = 0.0;
    for (int i = 0; i < TWO_VIEW_VARIANTS; i++) {
        const plane_sums other = remeasure(view->best, view->variants[i], points, count);
        tilt_variance += square(vec3_angle_rad(plane_fit(&best), plane_fit(&other)));
        const double deeper = best.w / best.weight / (other.w / other.weight) - 1.0;
        depth_variance += square(deeper);
        if (i == TWO_VIEW_BEND_VARIANT)
            depth_by_bend = deeper;
    }
    return (shape_sigma){sqrt(tilt_variance), sqrt(depth_variance), depth_by_bend};
}
