#include "motion/descriptor.h"

#include "base/simd.h"

#include <string.h>

enum { MOST_DIFFERENT_BITS = 92, LEAST_LEAD_BITS = 4 };

/* A sunflower's spiral covers the disc evenly. */
void descriptor_pattern_init(descriptor_pattern *pattern, grey level, double turn_rad, double zoom)
{
    const double golden_rad = M_PI * (3.0 - sqrt(5.0)), radius_px = 11.0 * zoom;
    const vec2 step = {cos(golden_rad), sin(golden_rad)};
    vec2 heading = {cos(turn_rad), sin(turn_rad)};
    for (int i = 0; i < DESCRIPTOR_BITS; i++) {
        const double distance_px = radius_px * sqrt((i + 2.0) / (DESCRIPTOR_BITS + 2));
        pattern->x_px[i] = (int8_t)lrint(distance_px * heading.x);
        pattern->y_px[i] = (int8_t)lrint(distance_px * heading.y);
        pattern->offsets[i] = pattern->y_px[i] * level.width_px + pattern->x_px[i];
        heading = (vec2){heading.x * step.x - heading.y * step.y,
                         heading.x * step.y + heading.y * step.x};
    }
    pattern->reach_px = (int)radius_px + 1;
}

descriptor descriptor_at(const descriptor_pattern *pattern, grey level, feature point)
{
    uint8_t samples[DESCRIPTOR_BITS];
    const int reach_px = pattern->reach_px;
    if (min_int(point.x_px, point.y_px) >= reach_px && point.x_px < level.width_px - reach_px &&
        point.y_px < level.height_px - reach_px) {
        const uint8_t *centre = grey_row(level, point.y_px) + point.x_px;
#pragma GCC unroll 8
        for (int i = 0; i < DESCRIPTOR_BITS; i++)
            samples[i] = centre[pattern->offsets[i]];
    } else {
        for (int i = 0; i < DESCRIPTOR_BITS; i++)
            samples[i] = grey_row(
                level,
                clamp_int(point.y_px + pattern->y_px[i], 0,
                          level.height_px -
                              1))[clamp_int(point.x_px + pattern->x_px[i], 0, level.width_px - 1)];
    }
    /* The top bit of a sample is its sign. Any order of the bits will do. */
    descriptor result = {{0}};
    for (ptrdiff_t i = 0; i < DESCRIPTOR_BITS / 8; i++) {
        uint64_t eight = 0;
        memcpy(&eight, samples + 8 * i, sizeof eight);
        result.words[i / 8] |= (eight & 0x8080808080808080U) >> (i % 8);
    }
    return result;
}

static inline int differing_bits(const descriptor *a, const descriptor *b, int first_word)
{
    return __builtin_popcountll(a->words[first_word] ^ b->words[first_word]) +
           __builtin_popcountll(a->words[first_word + 1] ^ b->words[first_word + 1]);
}

ALIGHT_VECTORISED int descriptor_find(descriptor wanted, const descriptor *candidates, int count,
                                      int *lead_bits)
{
    int best = -1, best_bits = MOST_DIFFERENT_BITS + 10, next_bits = best_bits;
    for (int i = 0; i < count; i++) {
        const int bits =
            differing_bits(&wanted, &candidates[i], 0) + differing_bits(&wanted, &candidates[i], 2);
        if (__builtin_expect(bits >= next_bits, 1))
            continue;
        next_bits = max_int(bits, best_bits);
        if (bits < best_bits) {
            best_bits = bits;
            best = i;
        }
    }
    *lead_bits = next_bits - best_bits;
    return best_bits <= MOST_DIFFERENT_BITS && *lead_bits >= LEAST_LEAD_BITS ? best : -1;
}
