#include "geometry/plane.h"

#include "base/statistics.h"

plane_sums plane_sums_joined(plane_sums a, plane_sums b)
{
    return (plane_sums){a.xx + b.xx, a.xy + b.xy,         a.x + b.x,        a.yy + b.yy,
                        a.y + b.y,   a.weight + b.weight, a.xw + b.xw,      a.yw + b.yw,
                        a.w + b.w,   a.ww + b.ww,         a.count + b.count};
}

static mat3 information(const plane_sums *s)
{
    return (mat3){{{s->xx, s->xy, s->x}, {s->xy, s->yy, s->y}, {s->x, s->y, s->weight}}};
}

vec3 plane_fit(const plane_sums *sums)
{
    return mat3_apply(mat3_inverse(information(sums)), (vec3){sums->xw, sums->yw, sums->w});
}

double plane_misfit(const plane_sums *sums, vec3 plane)
{
    return sums->ww - 2.0 * vec3_dot(plane, (vec3){sums->xw, sums->yw, sums->w}) +
           vec3_dot(plane, mat3_apply(information(sums), plane));
}

double plane_tilt_sigma_rad(const plane_sums *sums, vec3 plane)
{
    const mat3 covariance = mat3_inverse(information(sums));
    const vec3 u = vec3_perpendicular(plane), v = vec3_cross(vec3_unit(plane), u);
    const vec3 cu = mat3_apply(covariance, u), cv = mat3_apply(covariance, v);
    return worst_sigma(vec3_dot(u, cu), vec3_dot(u, cv), vec3_dot(v, cv)) / vec3_norm(plane);
}
