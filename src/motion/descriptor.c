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

void descriptor_set_add(descriptor_set *set, descriptor member)
{
    for (int k = 0; k < DESCRIPTOR_WORDS; k++)
        set->words[k][set->count] = member.words[k];
    set->count++;
}

/* Ranks hold the differing bits above the index, so that the least is the best. */
static inline void rank_two_best(descriptor wanted, const descriptor_set *set, uint32_t best[2])
{
    uint32_t ranks[MAX_FEATURES], first = UINT32_MAX, second = UINT32_MAX;
    for (int i = 0; i < set->count; i++) {
        uint64_t bits = 0;
        for (int k = 0; k < DESCRIPTOR_WORDS; k++)
            bits += __builtin_popcountll(wanted.words[k] ^ set->words[k][i]);
        ranks[i] = (uint32_t)bits << 16 | (uint32_t)i;
    }
    for (int i = 0; i < set->count; i++)
        first = ranks[i] < first ? ranks[i] : first;
    for (int i = 0; i < set->count; i++) {
        const uint32_t rank = ranks[i] - first - 1; /* the first wraps to the top */
        second = rank < second ? rank : second;
    }
    best[0] = first;
    best[1] = second + first + 1;
}

ALIGHT_VECTORISED static void rank_plainly(descriptor wanted, const descriptor_set *set,
                                           uint32_t best[2])
{
    rank_two_best(wanted, set, best);
}

ALIGHT_VECTOR_POPCOUNT static void rank_in_vectors(descriptor wanted, const descriptor_set *set,
                                                   uint32_t best[2])
{
    rank_two_best(wanted, set, best);
}

int descriptor_find(descriptor wanted, const descriptor_set *set, int *lead_bits)
{
    uint32_t best[2];
    (ALIGHT_HAS_VECTOR_POPCOUNT() ? rank_in_vectors : rank_plainly)(wanted, set, best);
    const int bits = (int)(best[0] >> 16);
    *lead_bits = min_int((int)(best[1] >> 16), MOST_DIFFERENT_BITS + 10) - bits;
    return bits <= MOST_DIFFERENT_BITS && *lead_bits >= LEAST_LEAD_BITS ? (int)(best[0] & 0xFFFF)
                                                                        : -1;
}
