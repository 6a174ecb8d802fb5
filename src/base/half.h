/* IEEE half precision, in forms that vectorise on any machine. */
#ifndef ALIGHT_BASE_HALF_H
#define ALIGHT_BASE_HALF_H

#include <stdint.h>

typedef union {
    float value;
    uint32_t bits;
} float_bits;

static inline float float_from_half(uint16_t half)
{
    const uint32_t size = half & 0x7FFFU;
    /* Multiplying would do, but a subnormal factor is very slow on some processors. */
    const float_bits small = {(float)(int32_t)size * 0x1p-24F};
    const uint32_t usual = (size << 13) + (size >= 0x7C00U ? 224U << 23 : 112U << 23);
    return (float_bits){.bits = (size < 0x400U ? small.bits : usual) | (half & 0x8000U) << 16}
        .value;
}

/* To the nearest, ties to even. The value must be finite and within 65504. */
static inline uint16_t half_from_float(float value)
{
    const uint32_t bits = (float_bits){value}.bits, size = bits & 0x7FFFFFFFU;
    /* Next to 0.5, a float's last bit is worth what a subnormal half's is. */
    const uint32_t small =
        (float_bits){(float_bits){.bits = size}.value + 0.5F}.bits - (126U << 23);
    const uint32_t usual = (size - (112U << 23) + 0xFFFU + (size >> 13 & 1)) >> 13;
    return (uint16_t)((size < 113U << 23 ? small : usual) | (bits >> 16 & 0x8000U));
}

#endif
