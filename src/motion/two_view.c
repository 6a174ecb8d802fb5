/* Flat ground fits both of the motions that its homography allows equally well. The priors choose
 * between them, and what they leave open goes into the deviations. */
#include "motion/two_view.h"

#include "geometry/plane.h"
#include "motion/epipolar.h"

enum { LEAST_INLIERS = 16, CANDIDATES = 4 }; /* both motions refined, and both as they start */

static const double same_plane_rad = 1.5 * RAD_PER_DEG;
/* In squared deviations: */
static const double ruled_out = 14.0, expected_prior_cost = 6.0;

/* What the priors hold against a solution. */
static double prior_score(const epipolar_fit *fit)
{
    const two_view_priors *priors = fit->task->priors;
    if (fit->inliers < LEAST_INLIERS || !isfinite(fit->plane.z))
        return INFINITY;
    const vec3 plane_old = mat3_apply(fit->motion.old_from_new.rotation, fit->plane);
    const double change_rad = vec3_angle_rad(plane_old, priors->plane_old);
    /* The main plane is the one that it was; or else ground, and no wall. */
    const double surprise = isfinite(change_rad)
                                ? change_rad / 0.3
                                : square(vec3_angle_rad(fit->plane, priors->down_new) / 0.7);
    const bool switches = vec3_angle_rad(plane_old, priors->rival_old) < change_rad;
    return epipolar_prior_cost(fit) + square(surprise) + (switches ? priors->lead_old : 0.0);
}

static double point_cost(const epipolar_fit *fit, int i, double noise_px)
{
    const double outlier = 16.0;
    return isnan(fit->inverse_depths[i]) ? outlier
                                         : fmin(square(fit->misses_px[i] / noise_px), outlier);
}

/* How far b is ahead of a. On a plane the points differ by noise alone, which must not count. */
static double lead_over(const epipolar_fit *a, const epipolar_fit *b)
{
    const double noise_px = fmin(a->noise_px, b->noise_px);
    double sum = 0.0, squares = 1e-9;
    for (int i = 0; i < a->task->bent.count; i++) {
        const double gain = point_cost(a, i, noise_px) - point_cost(b, i, noise_px);
        sum += gain;
        squares += square(gain);
    }
    const double deviations = sum / sqrt(squares);
    return prior_score(a) - prior_score(b) +
           copysign(10.0 * fmax(fabs(deviations) - 7.0, 0.0), deviations);
}

/* In a descent the rival puts the ground square to the travel: level, whatever its slope. So until
 * it is ruled out, an interval of two deviations must reach it. */
static stereo toward_rival(const epipolar_fit *best, const epipolar_fit *rival)
{
    const double share = 0.55;
    const rigid a = best->motion.old_from_new, b = rival->motion.old_from_new;
    const vec3 turn = rotation_to_vector(mat3_mul(b.rotation, mat3_transpose(a.rotation)));
    const vec3 travel = vec3_step(a.translation, vec3_sub(b.translation, a.translation), share);
    return (stereo){
        {mat3_mul(rotation_from_vector(vec3_scale(turn, share)), a.rotation), vec3_unit(travel)},
        best->motion.bend};
}

/* The rival is the most different candidate that is not ruled out. */
static void find_rival(const epipolar_fit *candidates, const epipolar_fit *best, two_view *out)
{
    double widest_rad = same_plane_rad;
    out->variants[EPIPOLAR_PARAMETERS] = best->motion;
    for (const epipolar_fit *other = candidates; other < candidates + CANDIDATES; other++) {
        const double apart_rad = vec3_angle_rad(other->plane, best->plane),
                     lead = lead_over(other, best);
        if (apart_rad > widest_rad && lead < ruled_out) {
            widest_rad = apart_rad;
            out->ambiguous = true;
            out->rival_plane = other->plane;
            out->lead = fmax(lead, 0.0);
            out->variants[EPIPOLAR_PARAMETERS] = toward_rival(best, other);
        }
    }
}

bool two_view_solve(const point_pairs *pairs, mat3 new_from_old, const lens *optics,
                    const two_view_priors *priors, two_view *out, double *inverse_depths)
{
    epipolar_task task = {.priors = priors, .focal_px = optics->camera.fx_px, .bend = optics->bend};
    vec2 centre = {0, 0};
    for (int i = 0; i < pairs->count; i++) {
        const vec2 old = {pairs->from_x[i], pairs->from_y[i]};
        const vec2 new = {pairs->to_x[i], pairs->to_y[i]};
        point_pairs_add(&task.bent, lens_bend(old, optics->bend), lens_bend(new, optics->bend));
        centre = (vec2){centre.x + new.x / pairs->count, centre.y + new.y / pairs->count};
    }
    plane_motion starts[2];
    epipolar_fit candidates[CANDIDATES];
    if (!homography_decompose(mat3_inverse(new_from_old), centre, starts))
        return false;
    for (int i = 0; i < 2; i++)
        epipolar_refine(&task, starts[i], &candidates[i]);
    epipolar_fit *best = &candidates[lead_over(&candidates[0], &candidates[1]) > 0.0];
    if (!isfinite(prior_score(best)) || 3 * best->inliers < pairs->count || best->noise_px > 1.0 ||
        !(plane_inverse_depth(best->plane, centre) > 0.0))
        return false;
    for (int i = 0; i < 2; i++)
        epipolar_accept(&task, starts[i], best->noise_px, &candidates[2 + i]);

    *out = (two_view){.best = best->motion, .plane = best->plane, .rival_plane = {NAN, NAN, NAN}};
    find_rival(candidates, best, out);
    /* In a descent slope is told from turn by the lens's perspective, which a nominal one
     * misstates. */
    const double axial = vec3_dot(vec3_unit(best->plane),
                                  mat3_apply(mat3_transpose(best->motion.old_from_new.rotation),
                                             best->motion.old_from_new.translation));
    out->lens_tilt_sigma_rad =
        optics->camera.calibrated ? 0.0 : 4.5 * RAD_PER_DEG * square(square(axial));
    for (int i = 0; i < pairs->count; i++)
        inverse_depths[i] = best->inverse_depths[i];
    /* Where the priors and the pictures disagree, one of them errs by more than it says. */
    const double strain = epipolar_prior_cost(best) / expected_prior_cost;
    out->ambiguous = out->ambiguous || strain > 3.0;
    if (!epipolar_variants(best, sqrt(fmax(strain, 1.0)), out->variants))
        return false;
    out->bend_sigma = fabs(out->variants[TWO_VIEW_BEND_VARIANT].bend - out->best.bend);
    return true;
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
        const double w = epipolar_triangulate(
            other.old_from_new, lens_straighten(lens_bend(old, best.bend), other.bend), new,
            &weight);
        plane_sums_add(&sums, new, w, weight);
    }
    return sums;
}

shape_sigma two_view_shape_sigma(const two_view *view, const vec3 *points, int count)
{
    const plane_sums best = remeasure(view->best, view->best, points, count);
    double tilt_variance = square(view->lens_tilt_sigma_rad), depth_variance = 0.0,
           depth_by_bend = 0.0;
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
