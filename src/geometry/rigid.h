/* Rotations and rigid motions. a_from_b takes a point in frame b to frame a. */
#ifndef ALIGHT_GEOMETRY_RIGID_H
#define ALIGHT_GEOMETRY_RIGID_H

#include "base/vec.h"

typedef struct {
    mat3 rotation;
    vec3 translation;
} rigid;

/* A turn about the vector, by its length in radians; and back, for turns under 180 degrees. */
mat3 rotation_from_vector(vec3 turn_rad);
vec3 rotation_to_vector(mat3 rotation);

static inline rigid rigid_identity(void)
{
    return (rigid){mat3_identity(), {0, 0, 0}};
}

static inline vec3 rigid_apply(rigid a_from_b, vec3 point_b)
{
    return vec3_add(mat3_apply(a_from_b.rotation, point_b), a_from_b.translation);
}

static inline rigid rigid_mul(rigid a_from_b, rigid b_from_c)
{
    return (rigid){mat3_mul(a_from_b.rotation, b_from_c.rotation),
                   rigid_apply(a_from_b, b_from_c.translation)};
}

static inline rigid rigid_inverse(rigid a_from_b)
{
    const mat3 back = mat3_transpose(a_from_b.rotation);
    return (rigid){back, vec3_scale(mat3_apply(back, a_from_b.translation), -1.0)};
}

#endif
