/* Vector code from one source: the compiler vectorises, and on x86 the loader picks a version. */
#ifndef ALIGHT_BASE_SIMD_H
#define ALIGHT_BASE_SIMD_H

#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && __GNUC__ >= 12
#define ALIGHT_VECTORISED                                                                          \
    __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
/* Counting bits in vectors is in no level of x86-64, so its one user asks for it by name. */
#define ALIGHT_VECTOR_POPCOUNT __attribute__((flatten, target("arch=x86-64-v4,avx512vpopcntdq")))
#define ALIGHT_HAS_VECTOR_POPCOUNT()                                                               \
    (__builtin_cpu_supports("x86-64-v4") && __builtin_cpu_supports("avx512vpopcntdq"))
#else
#define ALIGHT_VECTORISED
#define ALIGHT_VECTOR_POPCOUNT
#define ALIGHT_HAS_VECTOR_POPCOUNT() 0
#endif

/* To a cache line, which is also the widest vector. Not for what calloc gives. */
#define ALIGHT_ALIGNED _Alignas(64)

/* Unlike fminf and fmaxf these vectorise. Both give b where a is NAN. */
static inline float min_float(float a, float b)
{
    return a < b ? a : b;
}

static inline float max_float(float a, float b)
{
    return a > b ? a : b;
}

static inline float clamp_float(float value, float low, float high)
{
    return min_float(max_float(value, low), high);
}

#endif
