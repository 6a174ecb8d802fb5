/* Errors are in proportion, so the sums are of logarithms. A flight's stills err alike, as they
 * show the same ground: only the present one counts, and it counts once. */
#include "perceive/fusion.h"

/* A source with less of the weight is left out: it could add its bias, and little else. */
static const double least_weight = 0.1;

/* Two sources that are this many deviations apart agree; from the second on, one of them is wrong.
 */
static const double agreeing_sigmas = 2.5, clashing_sigmas = 4.5;

/* A measurement that is coarser, as an altimeter is near the ground, yields to a surer memory. */
static const double coarse_share = 0.08;

static double share_of(estimate height_m)
{
    return height_m.sigma / height_m.value;
}

/* In a clash the first is believed, and `doubt` of the gap joins its deviation. */
static fused_height join(fused_height first, fused_height second, double doubt, double focal_share)
{
    if (!(second.height_m.value > 0.0 && second.height_m.sigma > 0.0))
        return first;
    if (!(first.height_m.value > 0.0))
        return second;
    const double a = share_of(first.height_m), b = share_of(second.height_m);
    const double gap = log(second.height_m.value / first.height_m.value);
    const double clash =
        fmin(fmax((fabs(gap) / hypot(a, b) - agreeing_sigmas) / (clashing_sigmas - agreeing_sigmas),
                  0.0),
             1.0);
    const double weight = (1.0 - clash) * square(a) / (square(a) + square(b));
    fused_height out = first;
    double share = a;
    if (weight >= least_weight) {
        out.from = weight > 1.0 - least_weight ? second.from : ALIGHT_FROM_FUSED;
        out.height_m.value *= exp(weight * gap);
        share = fmax(hypot((1.0 - weight) * a, weight * b), fmin(focal_share, a));
    }
    out.height_m.sigma = out.height_m.value * hypot(share, clash * doubt * gap);
    return out;
}

static fused_height measurement(estimate height_m, alight_source from)
{
    return height_m.sigma < WORST_RELATIVE_SIGMA * height_m.value
               ? (fused_height){height_m, from, 0.0}
               : (fused_height){{NAN, NAN}, ALIGHT_FROM_NOTHING, 0.0};
}

fused_height fusion_height(const height_sources *sources, double focal_share)
{
    /* A pad of another size is about as likely as a wrong scale, so the interval covers both. A
     * guess is far likelier to be wrong than motion is. */
    const double even_doubt = 0.6, slight_doubt = 0.1;
    const fused_height motion = measurement(sources->motion_m, ALIGHT_FROM_MOTION);
    const fused_height given = measurement(sources->given_m, ALIGHT_FROM_GIVEN);
    fused_height measured =
        join(join(motion, measurement(sources->pad_m, ALIGHT_FROM_PAD), even_doubt, focal_share),
             given, even_doubt, focal_share);
    if (sources->carried_m.value > 0.0 &&
        !(share_of(measured.height_m) < fmax(share_of(sources->carried_m), coarse_share)))
        return (fused_height){sources->carried_m, ALIGHT_FROM_CARRIED, 0.0};
    const bool only_pad = motion.from == ALIGHT_FROM_NOTHING && given.from == ALIGHT_FROM_NOTHING;
    fused_height out = join(measured, (fused_height){sources->still_m, ALIGHT_FROM_STILL, 0.0},
                            only_pad ? even_doubt : slight_doubt, focal_share);
    if (measured.from != ALIGHT_FROM_NOTHING)
        out.measured_share =
            share_of(measured.height_m) +
            fabs(log(out.height_m.value / measured.height_m.value)) / INTERVAL_SIGMAS;
    return out;
}
