#include "geometry/homography.h"

#include "base/least_squares.h"
#include "base/simd.h"

void point_pairs_add(point_pairs *pairs, vec2 from, vec2 to)
{
    if (pairs->count == MAX_POINT_PAIRS)
        return;
    const int i = pairs->count++;
    pairs->from_x[i] = from.x;
    pairs->from_y[i] = from.y;
    pairs->to_x[i] = to.x;
    pairs->to_y[i] = to.y;
}

static mat3 from_parameters(const double *h)
{
    return (mat3){{{h[0], h[1], h[2]}, {h[3], h[4], h[5]}, {h[6], h[7], 1.0}}};
}

ALIGHT_VECTORISED static void transfer_misses(const void *context, const double *parameters,
                                              double *restrict out)
{
    const point_pairs *pairs = context;
    const mat3 h = from_parameters(parameters);
    const int count = pairs->count;
    for (int i = 0; i < count; i++) {
        const vec2 to = homography_apply(h, (vec2){pairs->from_x[i], pairs->from_y[i]});
        out[i] = to.x - pairs->to_x[i];
        out[count + i] = to.y - pairs->to_y[i];
    }
    /* A few pairs in one corner must not invent perspective. */
    out[count + count] = parameters[6] / 0.2;
    out[count + count + 1] = parameters[7] / 0.2;
}

mat3 homography_refine(const point_pairs *pairs, mat3 guess, double start_tolerance,
                       double end_tolerance)
{
    double h[8];
    for (int i = 0; i < 8; i++)
        h[i] = guess.m[i / 3][i % 3] / guess.m[2][2];
    fit_problem problem = {.residuals = transfer_misses,
                           .context = pairs,
                           .parameter_count = 8,
                           .data_count = 2 * pairs->count,
                           .prior_count = 2,
                           .outlier_scale = start_tolerance};
    for (bool last = false; !last; problem.outlier_scale /= 2.5) {
        last = problem.outlier_scale <= end_tolerance;
        problem.outlier_scale = fmax(problem.outlier_scale, end_tolerance);
        problem.data_sigma = 0.5 * problem.outlier_scale;
        fit_minimise(&problem, h, 3);
    }
    return from_parameters(h);
}

int homography_count_inliers(const point_pairs *pairs, mat3 to_from_from, double tolerance)
{
    int inliers = 0;
    for (int i = 0; i < pairs->count; i++) {
        const vec2 to = homography_apply(to_from_from, (vec2){pairs->from_x[i], pairs->from_y[i]});
        inliers += vec2_distance(to, (vec2){pairs->to_x[i], pairs->to_y[i]}) < tolerance;
    }
    return inliers;
}

/* Squared singular values, largest first, and the right singular vectors, by Jacobi's method. */
static void singular_values(mat3 h, double squares[3], vec3 vectors[3])
{
    mat3 a = mat3_mul(mat3_transpose(h), h), basis = mat3_identity();
    for (int turn = 0; turn < 15; turn++) {
        const int p = turn % 3, q = (p + 1) % 3;
        const double angle = 0.5 * atan(2.0 * a.m[p][q] / (a.m[p][p] - a.m[q][q] + 1e-300));
        mat3 jacobi = mat3_identity();
        jacobi.m[p][p] = jacobi.m[q][q] = cos(angle);
        jacobi.m[p][q] = sin(angle);
        jacobi.m[q][p] = -jacobi.m[p][q];
        a = mat3_mul(mat3_mul(jacobi, a), mat3_transpose(jacobi));
        basis = mat3_mul(jacobi, basis);
    }
    int order[3] = {0, 1, 2};
    for (int step = 0; step < 3; step++) {
        const int i = step % 2, upper = order[i], lower = order[i + 1];
        if (a.m[upper][upper] < a.m[lower][lower]) {
            order[i] = lower;
            order[i + 1] = upper;
        }
    }
    for (int i = 0; i < 3; i++) {
        squares[i] = a.m[order[i]][order[i]];
        vectors[i] = mat3_row(basis, order[i]);
    }
}

double homography_parallax(mat3 to_from_from)
{
    double squares[3];
    vec3 vectors[3];
    singular_values(to_from_from, squares, vectors);
    return sqrt(squares[0] / squares[1]) - sqrt(squares[2] / squares[1]);
}

bool homography_decompose(mat3 to_from_from, vec2 seen, plane_motion motions[2])
{
    double squares[3];
    vec3 v[3];
    singular_values(to_from_from, squares, v);
    const double large = squares[0] / squares[1], small = squares[2] / squares[1];
    if (!(large - small > 1e-6))
        return false;
    const mat3 h =
        mat3_scale(to_from_from, copysign(1.0 / sqrt(squares[1]), mat3_determinant(to_from_from)));
    for (int i = 0; i < 2; i++) {
        /* v[1] and u keep their length under h, so they lie in the plane. */
        const vec3 u = vec3_unit(vec3_step(vec3_scale(v[0], sqrt(1.0 - small)), v[2],
                                           (i ? -1.0 : 1.0) * sqrt(large - 1.0)));
        const vec3 hv = mat3_apply(h, v[1]), hu = mat3_apply(h, u);
        vec3 normal = vec3_cross(v[1], u);
        const mat3 rotation = mat3_mul(mat3_transpose(mat3_from_rows(hv, hu, vec3_cross(hv, hu))),
                                       mat3_from_rows(v[1], u, normal));
        if (vec3_dot(normal, vec2_ray(seen)) < 0.0)
            normal = vec3_scale(normal, -1.0);
        const vec3 travel = vec3_sub(mat3_apply(h, normal), mat3_apply(rotation, normal));
        motions[i] =
            (plane_motion){{rotation, vec3_unit(travel)}, vec3_scale(normal, vec3_norm(travel))};
    }
    return true;
}
