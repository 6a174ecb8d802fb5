#include "motion/epipolar.h"

#include "base/cholesky.h"
#include "base/simd.h"
#include "base/statistics.h"
#include "geometry/plane.h"

/* Lens and shutter errors are shared by neighbouring points, so more than this add no knowledge. */
static const double independent_points = 80.0;

/* In a descent the epipolar lines alone hardly tell a slope from a turn. The start, which takes the
 * ground to be a plane, does so to about this angle on real ground. */
static const double start_slope_sigma_rad = 3.0 * RAD_PER_DEG;

static stereo stereo_at(const epipolar_fit *fit, const double *p)
{
    const rigid start = fit->start.to_from_from;
    const vec3 travel = start.translation, u = vec3_perpendicular(travel);
    const vec3 moved = vec3_step(vec3_step(travel, u, p[3]), vec3_cross(travel, u), p[4]);
    const mat3 turn = rotation_from_vector((vec3){p[0], p[1], p[2]});
    return (stereo){{mat3_mul(turn, start.rotation), vec3_unit(moved)}, fit->task->bend + p[5]};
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

static void prior_residuals(const epipolar_fit *fit, stereo s, const double *parameters,
                            double *out)
{
    const two_view_priors *priors = fit->task->priors;
    const mat3 turn = s.old_from_new.rotation;
    if (isfinite(priors->down_sigma_rad))
        add_soft_prior(vec3_sub(mat3_apply(turn, priors->down_new), priors->down_old),
                       priors->down_sigma_rad, out);
    else /* untold, a camera keeps its tilt to within about 10 degrees */
        add_soft_prior(vec3_cross(mat3_row(turn, 2), (vec3){0, 0, 1}), 10.0 * RAD_PER_DEG, out);
    add_soft_prior(rotation_to_vector(mat3_mul(turn, mat3_transpose(priors->turn))),
                   priors->turn_sigma_rad, out + 3);
    const vec3 plane = fit->start.plane;
    const double sideways =
        vec3_norm(vec3_cross(fit->start.to_from_from.translation, vec3_unit(plane)));
    add_soft_prior((vec3){parameters[0], parameters[1], parameters[2]},
                   start_slope_sigma_rad * vec3_norm(plane) * (1.0 + 20.0 * pow(sideways, 4.0)),
                   out + MOTION_PRIORS);
    out[MOTION_PRIORS + 3] = parameters[5] / fit->bend_sigma;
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
    const stereo s = stereo_at(fit, parameters);
    const vec3 t = s.old_from_new.translation;
    const mat3 essential =
        mat3_mul((mat3){{{0, -t.z, t.y}, {t.z, 0, -t.x}, {-t.y, t.x, 0}}}, s.old_from_new.rotation);
    const mat3 transposed = mat3_transpose(essential);
    const int count = fit->task->bent.count;
    const double focal_px = fit->task->focal_px;
    for (int i = 0; i < count; i++) {
        const vec2 old = old_point(&fit->task->bent, i, s.bend),
                   new = new_point(&fit->task->bent, i, s.bend);
        const vec3 in_old = mat3_apply(essential, vec2_ray(new));
        const vec3 in_new = mat3_apply(transposed, vec2_ray(old));
        out[i] =
            focal_px * vec3_dot(vec2_ray(old), in_old) /
            sqrt(bent_gradient2(in_old, fit->task->bent.from_x[i], fit->task->bent.from_y[i],
                                s.bend) +
                 bent_gradient2(in_new, fit->task->bent.to_x[i], fit->task->bent.to_y[i], s.bend) +
                 1e-12);
    }
    prior_residuals(fit, s, parameters, out + count);
}

double epipolar_triangulate(rigid old_from_new, vec2 old, vec2 new, double *weight)
{
    const vec3 ray = mat3_apply(old_from_new.rotation, vec2_ray(new)), t = old_from_new.translation;
    const vec2 gap = {ray.x - old.x * ray.z, ray.y - old.y * ray.z};
    const vec2 line = {old.x * t.z - t.x, old.y * t.z - t.y};
    *weight = line.x * line.x + line.y * line.y + 1e-18;
    return (gap.x * line.x + gap.y * line.y) / *weight;
}

static double inlier_noise_px(const double *misses_px, int count)
{
    double sizes[MAX_POINT_PAIRS] = {0};
    int near = 0;
    for (int i = 0; i < count; i++)
        if (fabs(misses_px[i]) < 3.0)
            sizes[near++] = fabs(misses_px[i]);
    return near ? fmax(1.4826 * quantile(sizes, near, 0.5), 0.06) : 3.0;
}

static fit_problem problem_of(const epipolar_fit *fit)
{
    const int count = fit->task->bent.count;
    return (fit_problem){.residuals = epipolar_misses_px,
                         .context = fit,
                         .parameter_count = EPIPOLAR_PARAMETERS,
                         .data_count = count,
                         .prior_count = EPIPOLAR_PRIORS,
                         .outlier_scale = 3.5 * fit->noise_px,
                         .data_sigma = fit->noise_px * sqrt(fmax(1.0, count / independent_points))};
}

/* Triangulates the pairs that fit, and refits the main plane to them. */
static void find_structure(const epipolar_task *task, epipolar_fit *fit)
{
    double weights[MAX_POINT_PAIRS];
    const double bend = fit->motion.bend;
    fit->inliers = 0;
    for (int i = 0; i < task->bent.count; i++) {
        const double w =
            epipolar_triangulate(fit->motion.old_from_new, old_point(&task->bent, i, bend),
                                 new_point(&task->bent, i, bend), &weights[i]);
        const bool fits = fabs(fit->misses_px[i]) < 4.0 * fit->noise_px && w > 0.0;
        fit->inverse_depths[i] = fits ? w : NAN;
        fit->inliers += fits;
    }
    for (int pass = 0; pass < 6 && fit->inliers >= 4; pass++) {
        const double tolerance = (1.5 + (32 >> pass)) / task->focal_px;
        plane_sums sums = {0};
        for (int i = 0; i < task->bent.count; i++) {
            const vec2 new = new_point(&task->bent, i, bend);
            const double miss = fit->inverse_depths[i] - plane_inverse_depth(fit->plane, new);
            if (isfinite(miss))
                plane_sums_add(&sums, new, fit->inverse_depths[i],
                               weights[i] / square(1.0 + weights[i] * square(miss / tolerance)));
        }
        fit->plane = plane_fit(&sums);
    }
}

void epipolar_accept(const epipolar_task *task, plane_motion start, double noise_px,
                     epipolar_fit *out)
{
    *out = (epipolar_fit){.task = task,
                          .start = start,
                          .bend_sigma = task->priors->hold_bend ? 1e-6 : task->priors->bend_sigma,
                          .motion = {start.to_from_from, task->bend},
                          .plane = start.plane,
                          .noise_px = noise_px};
    epipolar_misses_px(out, out->parameters, out->misses_px);
    if (noise_px > 0.0)
        find_structure(task, out);
}

void epipolar_refine(const epipolar_task *task, plane_motion start, epipolar_fit *out)
{
    epipolar_accept(task, start, 0.0, out);
    out->noise_px = fmax(inlier_noise_px(out->misses_px, task->bent.count), 0.5);
    for (int pass = 0; pass < 3; pass++) {
        const fit_problem problem = problem_of(out);
        fit_minimise(&problem, out->parameters, 8);
        epipolar_misses_px(out, out->parameters, out->misses_px);
        out->noise_px = inlier_noise_px(out->misses_px, task->bent.count);
    }
    out->motion = stereo_at(out, out->parameters);
    find_structure(task, out);
}

double epipolar_prior_cost(const epipolar_fit *fit)
{
    double cost = 0.0;
    for (int i = 0; i < MOTION_PRIORS; i++)
        cost += square(fit->misses_px[fit->task->bent.count + i]);
    return cost;
}

bool epipolar_variants(epipolar_fit *fit, double deviations, stereo variants[EPIPOLAR_PARAMETERS])
{
    double factor[EPIPOLAR_PARAMETERS * EPIPOLAR_PARAMETERS];
    const fit_problem problem = problem_of(fit);
    fit->bend_sigma = fit->task->priors->bend_sigma;
    if (!fit_information_factor(&problem, fit->parameters, factor))
        return false;
    for (int i = 0; i < EPIPOLAR_PARAMETERS; i++) {
        double moved[EPIPOLAR_PARAMETERS] = {0};
        moved[i] = deviations;
        cholesky_back_substitute(factor, EPIPOLAR_PARAMETERS, moved);
        for (int p = 0; p < EPIPOLAR_PARAMETERS; p++)
            moved[p] += fit->parameters[p];
        variants[i] = stereo_at(fit, moved);
    }
    return true;
}
