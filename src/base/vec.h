/* Small vectors and matrices, passed by value. */
#ifndef ALIGHT_BASE_VEC_H
#define ALIGHT_BASE_VEC_H

#include <math.h>

#define RAD_PER_DEG (M_PI / 180.0)

/* States what callers guarantee, for the optimiser and the static analyser. UBSan checks it. */
#define ASSUME(condition) ((condition) ? (void)0 : __builtin_unreachable())

typedef struct {
    double x, y;
} vec2;

typedef struct {
    double x, y, z;
} vec3;

typedef struct {
    double m[3][3]; /* row, column */
} mat3;

static inline double square(double value)
{
    return value * value;
}

static inline int min_int(int a, int b)
{
    return a < b ? a : b;
}

static inline int max_int(int a, int b)
{
    return a > b ? a : b;
}

static inline int clamp_int(int value, int low, int high)
{
    return min_int(max_int(value, low), high);
}

static inline vec2 vec2_add(vec2 a, vec2 b)
{
    return (vec2){a.x + b.x, a.y + b.y};
}

static inline vec2 vec2_sub(vec2 a, vec2 b)
{
    return (vec2){a.x - b.x, a.y - b.y};
}

static inline vec2 vec2_scale(vec2 a, double factor)
{
    return (vec2){a.x * factor, a.y * factor};
}

static inline double vec2_distance(vec2 a, vec2 b)
{
    return sqrt(square(a.x - b.x) + square(a.y - b.y));
}

static inline vec3 vec3_add(vec3 a, vec3 b)
{
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(vec3 a, double factor)
{
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b * factor */
static inline vec3 vec3_step(vec3 a, vec3 b, double factor)
{
    return vec3_add(a, vec3_scale(b, factor));
}

static inline double vec3_dot(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b)
{
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_norm(vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline vec3 vec3_unit(vec3 a)
{
    return vec3_scale(a, 1.0 / vec3_norm(a));
}

static inline double vec3_angle_rad(vec3 a, vec3 b)
{
    return atan2(vec3_norm(vec3_cross(a, b)), vec3_dot(a, b));
}

/* Some unit vector at right angles to a. */
static inline vec3 vec3_perpendicular(vec3 a)
{
    return vec3_unit(vec3_cross(fabs(a.y) < fabs(a.x) ? (vec3){0, 1, 0} : (vec3){1, 0, 0}, a));
}

/* The ray through a point of the plane z = 1, and back. */
static inline vec3 vec2_ray(vec2 a)
{
    return (vec3){a.x, a.y, 1.0};
}

static inline vec2 vec3_project(vec3 a)
{
    return (vec2){a.x / a.z, a.y / a.z};
}

static inline mat3 mat3_identity(void)
{
    return (mat3){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
}

static inline mat3 mat3_from_rows(vec3 a, vec3 b, vec3 c)
{
    return (mat3){{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}};
}

static inline vec3 mat3_row(mat3 a, int row)
{
    return (vec3){a.m[row][0], a.m[row][1], a.m[row][2]};
}

static inline vec3 mat3_apply(mat3 a, vec3 v)
{
    return (vec3){vec3_dot(mat3_row(a, 0), v), vec3_dot(mat3_row(a, 1), v),
                  vec3_dot(mat3_row(a, 2), v)};
}

static inline mat3 mat3_transpose(mat3 a)
{
    return (mat3){{{a.m[0][0], a.m[1][0], a.m[2][0]},
                   {a.m[0][1], a.m[1][1], a.m[2][1]},
                   {a.m[0][2], a.m[1][2], a.m[2][2]}}};
}

static inline mat3 mat3_mul(mat3 a, mat3 b)
{
    const mat3 columns = mat3_transpose(b);
    return mat3_from_rows(mat3_apply(columns, mat3_row(a, 0)), mat3_apply(columns, mat3_row(a, 1)),
                          mat3_apply(columns, mat3_row(a, 2)));
}

/* a + u * transpose(v) */
static inline mat3 mat3_add_outer(mat3 a, vec3 u, vec3 v)
{
    return mat3_from_rows(vec3_step(mat3_row(a, 0), v, u.x), vec3_step(mat3_row(a, 1), v, u.y),
                          vec3_step(mat3_row(a, 2), v, u.z));
}

static inline mat3 mat3_scale(mat3 a, double factor)
{
    return mat3_from_rows(vec3_scale(mat3_row(a, 0), factor), vec3_scale(mat3_row(a, 1), factor),
                          vec3_scale(mat3_row(a, 2), factor));
}

static inline double mat3_determinant(mat3 a)
{
    return vec3_dot(mat3_row(a, 0), vec3_cross(mat3_row(a, 1), mat3_row(a, 2)));
}

/* Not finite where a is singular. */
static inline mat3 mat3_inverse(mat3 a)
{
    const vec3 r0 = mat3_row(a, 0), r1 = mat3_row(a, 1), r2 = mat3_row(a, 2);
    const mat3 cofactors =
        mat3_from_rows(vec3_cross(r1, r2), vec3_cross(r2, r0), vec3_cross(r0, r1));
    return mat3_scale(mat3_transpose(cofactors), 1.0 / mat3_determinant(a));
}

#endif
