#include "motion/resection.h"

#include "base/least_squares.h"
#include "base/simd.h"

typedef struct {
    const point_pairs *pairs;
    const double *inverse_depths;
    rigid start; /* now_from_key */
    double distance, focal_px;
} resection;

static rigid pose_at(const resection *r, const double *p)
{
    return (rigid){mat3_mul(rotation_from_vector((vec3){p[0], p[1], p[2]}), r->start.rotation),
                   vec3_step(r->start.translation, (vec3){p[3], p[4], p[5]}, r->distance)};
}

ALIGHT_VECTORISED static void misses_px(const void *context, const double *parameters,
                                        double *restrict out)
{
    const resection *r = context;
    const point_pairs *pairs = r->pairs;
    const rigid pose = pose_at(r, parameters);
    const int count = pairs->count;
    for (int i = 0; i < count; i++) {
        const vec3 ray = mat3_apply(pose.rotation, (vec3){pairs->from_x[i], pairs->from_y[i], 1.0});
        const vec2 seen = vec3_project(vec3_step(ray, pose.translation, r->inverse_depths[i]));
        out[i] = (seen.x - pairs->to_x[i]) * r->focal_px;
        out[count + i] = (seen.y - pairs->to_y[i]) * r->focal_px;
    }
}

/* The homography is R + t * transpose(plane), so it turns directions within the plane by R. */
rigid resection_by_plane(mat3 now_from_key, vec3 plane_key)
{
    const vec3 normal = vec3_unit(plane_key), u = vec3_perpendicular(normal);
    const vec3 v = vec3_cross(normal, u);
    const double length =
        sqrt(vec3_norm(mat3_apply(now_from_key, u)) * vec3_norm(mat3_apply(now_from_key, v)));
    const mat3 h = mat3_scale(now_from_key, copysign(1.0 / length, mat3_determinant(now_from_key)));
    const vec3 u_now = vec3_unit(mat3_apply(h, u));
    const vec3 normal_now = vec3_unit(vec3_cross(u_now, mat3_apply(h, v)));
    const mat3 rotation =
        mat3_mul(mat3_transpose(mat3_from_rows(u_now, vec3_cross(normal_now, u_now), normal_now)),
                 mat3_from_rows(u, v, normal));
    return (rigid){rotation, vec3_scale(vec3_sub(mat3_apply(h, normal), normal_now),
                                        1.0 / vec3_norm(plane_key))};
}

bool resection_solve(const point_pairs *pairs, const double *inverse_depths, mat3 now_from_key,
                     vec3 plane_key, double focal_px, rigid *key_from_now)
{
    const resection r = {pairs, inverse_depths, resection_by_plane(now_from_key, plane_key),
                         1.0 / vec3_norm(plane_key), focal_px};
    double parameters[6] = {0}, misses[FIT_MAX_RESIDUALS] = {0};
    fit_problem problem = {misses_px, &r, 6, 2 * pairs->count, 0, 6.0, 1.0};
    fit_minimise(&problem, parameters, 3);
    problem.outlier_scale = 1.0;
    fit_minimise(&problem, parameters, 4);
    misses_px(&r, parameters, misses);
    int inliers = 0;
    for (int i = 0; i < pairs->count; i++)
        inliers += square(misses[i]) + square(misses[pairs->count + i]) < square(2.5);
    *key_from_now = rigid_inverse(pose_at(&r, parameters));
    return inliers >= max_int(10, pairs->count * 2 / 5);
}
