/* A vector whose parts are normal and independent. */
#ifndef ALIGHT_SIM_SCENE_RANDOM_VECTOR_H
#define ALIGHT_SIM_SCENE_RANDOM_VECTOR_H

#include "base/random.h"
#include "base/vec.h"

static inline vec3 random_vector(random_stream *random, double sigma)
{
    vec3 vector;
    vector.x = random_normal(random, 0, sigma);
    vector.y = random_normal(random, 0, sigma);
    vector.z = random_normal(random, 0, sigma);
    return vector;
}

#endif
