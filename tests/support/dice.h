/* Seeded random numbers. The state is any 32-bit number. */
#ifndef ALIGHT_SUPPORT_DICE_H
#define ALIGHT_SUPPORT_DICE_H

#include "xyz.h"
#include <stdint.h>

static inline uint32_t dice_mix(uint32_t bits)
{
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return bits ^ (bits >> 16);
}

static inline double dice_between(uint32_t *state, double low, double high)
{
    *state = dice_mix(*state + 0x9e3779b9U);
    return low + (high - low) * (*state + 0.5) / 4294967296.0;
}

static inline double dice_normal(uint32_t *state, double sigma)
{
    const double radius = sqrt(-2 * log(dice_between(state, 0, 1)));
    return sigma * radius * cos(dice_between(state, 0, 360) * RAD_PER_DEG);
}

#endif
