#include "sim/scene/noise.h"
#include "sim/targets/body.h"

/* Worn cloth has a sheen, and is never as pure as its dye. */
static rgb washed(uint32_t dye)
{
    const rgb colour = rgb_hex(dye);
    return rgb_add(rgb_scale(colour, 0.8), rgb_grey(0.006 + 0.1 * rgb_luminance(colour)));
}

fabric fabric_cut(cloth from, uint32_t seed)
{
    return (fabric){washed(from.colour), washed(from.second_colour), from.pattern, seed};
}

static double stripe(double at_m, double period_m)
{
    return ease(sin(2 * M_PI * at_m / period_m), -0.1, 0.7);
}

static double second_share(const fabric *piece, double around_m, double along_m)
{
    switch (piece->pattern) {
    case CLOTH_STRIPED:
        return stripe(along_m, 0.075);
    case CLOTH_CHECKED:
        return 0.47 * (stripe(along_m, 0.095) + stripe(around_m, 0.095));
    case CLOTH_BLOTCHED:
        return ease(noise_value((float)around_m * 20, (float)along_m * 20, 0, piece->seed), 0, 0.3);
    default:
        return 0;
    }
}

fabric_point fabric_at(const fabric *piece, double angle_rad, double radius_m, double along_m,
                       double creased)
{
    /* Both noises repeat once around the tube. */
    const float turn = (float)(angle_rad / (2 * M_PI) + 0.5), along = (float)along_m;
    const float slant = 1.6F * noise_value(turn * 4, along * 6, 4, piece->seed + 1);
    const double drape = noise_value(turn * 16 + slant, along * 5, 16, piece->seed + 2);
    const double crease =
        noise_value(turn * 4 + floorf(along * 7.5F), along * 30 + slant, 4, piece->seed + 3);
    const double fold = blend(drape, crease, 0.3 + 0.6 * creased);
    const rgb dyed =
        rgb_mix(piece->colour, piece->second, second_share(piece, angle_rad * radius_m, along_m));
    return (fabric_point){rgb_scale(dyed, 0.92 + 0.28 * fold), fold};
}
