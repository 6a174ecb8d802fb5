#include "geometry/rigid.h"

mat3 rotation_from_vector(vec3 turn_rad)
{
    const double angle = vec3_norm(turn_rad);
    if (angle < 1e-14)
        return mat3_identity();
    const vec3 axis = vec3_scale(turn_rad, 1.0 / angle), s = vec3_scale(axis, sin(angle));
    const double c = cos(angle);
    const mat3 partial = {{{c, -s.z, s.y}, {s.z, c, -s.x}, {-s.y, s.x, c}}};
    return mat3_add_outer(partial, vec3_scale(axis, 1.0 - c), axis);
}

vec3 rotation_to_vector(mat3 rotation)
{
    const mat3 r = rotation;
    const vec3 twice_sine = {r.m[2][1] - r.m[1][2], r.m[0][2] - r.m[2][0], r.m[1][0] - r.m[0][1]};
    const double length = vec3_norm(twice_sine);
    const double angle = atan2(length, r.m[0][0] + r.m[1][1] + r.m[2][2] - 1.0);
    return vec3_scale(twice_sine, length > 1e-14 ? angle / length : 0.5);
}
