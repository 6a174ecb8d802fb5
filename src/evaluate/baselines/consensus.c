#include "evaluate/baselines/consensus.h"

#include "base/simd.h"

#include <stdbool.h>
#include <stdint.h>

enum { LEAST_AGREEING = 4 };
static const double seed_tolerance_px = 6, tolerance_px = 2.5, most_change = 0.35;

static vec2 times(vec2 a, vec2 b)
{
    return (vec2){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/* With the turn given, each match proposes a shift. Finds the one that most lie near. */
ALIGHT_VECTORISED static consensus densest_shift(const consensus_matches *matches, vec2 turn)
{
    float x[CONSENSUS_MAX_MATCHES] = {0}, y[CONSENSUS_MAX_MATCHES] = {0};
    int32_t near[CONSENSUS_MAX_MATCHES] = {0};
    for (int i = 0; i < matches->count; i++) {
        const vec2 turned = times(turn, matches->from_px[i]);
        x[i] = (float)(matches->to_px[i].x - turned.x);
        y[i] = (float)(matches->to_px[i].y - turned.y);
    }
    for (int i = 0; i < matches->count; i++)
        for (int k = 0; k < CONSENSUS_MAX_MATCHES; k++)
            near[k] += (x[k] - x[i]) * (x[k] - x[i]) + (y[k] - y[i]) * (y[k] - y[i]) <
                       (float)square(seed_tolerance_px);
    consensus best = {.turn = turn};
    for (int i = 0; i < matches->count; i++)
        if (near[i] > best.count)
            best = (consensus){turn, {x[i], y[i]}, near[i]};
    return best;
}

/* Least squares over the matches within `reach_px` of the guess. */
static consensus refit(const consensus_matches *matches, consensus guess, double reach_px)
{
    vec2 from_sum = {0}, to_sum = {0}, product = {0};
    double spread = 0;
    int count = 0;
    for (int i = 0; i < matches->count; i++) {
        const vec2 from = matches->from_px[i], to = matches->to_px[i];
        const vec2 miss = vec2_sub(vec2_add(times(guess.turn, from), guess.shift_px), to);
        if (square(miss.x) + square(miss.y) >= square(reach_px))
            continue;
        from_sum = vec2_add(from_sum, from);
        to_sum = vec2_add(to_sum, to);
        product = vec2_add(product, times(to, (vec2){from.x, -from.y}));
        spread += square(from.x) + square(from.y);
        count++;
    }
    if (count < LEAST_AGREEING)
        return (consensus){0};
    const vec2 mean = vec2_scale(from_sum, 1.0 / count);
    product = vec2_sub(product, times(to_sum, (vec2){mean.x, -mean.y}));
    spread -= count * (square(mean.x) + square(mean.y));
    const vec2 turn = vec2_scale(product, 1 / fmax(spread, 1));
    return (consensus){turn, vec2_sub(vec2_scale(to_sum, 1.0 / count), times(turn, mean)), count};
}

consensus consensus_find(const consensus_matches *matches, double turn_rad)
{
    if (matches->count < LEAST_AGREEING)
        return (consensus){0};
    const vec2 expected = {cos(turn_rad), sin(turn_rad)};
    consensus fit = densest_shift(matches, expected);
    const double reaches_px[] = {seed_tolerance_px, 1.5 * tolerance_px, tolerance_px};
    for (int i = 0; i < 3 && fit.count >= LEAST_AGREEING; i++)
        fit = refit(matches, fit, reaches_px[i]);
    const bool holds =
        fit.count >= LEAST_AGREEING && vec2_distance(fit.turn, expected) <= most_change;
    return holds ? fit : (consensus){0};
}
