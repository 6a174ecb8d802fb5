#include "sim/render/filter.h"

#include "sim/scene/noise.h"

static float byte_at(uint32_t packed, int channel)
{
    return (float)(int)(packed >> (8 * channel) & 255);
}

static float bilinear(const uint32_t *upper, const uint32_t *lower, int channel, float s, float t)
{
    return mix(mix(byte_at(upper[0], channel), byte_at(upper[1], channel), s),
               mix(byte_at(lower[0], channel), byte_at(lower[1], channel), s), t);
}

static void add_level(const texture_level *level, const texture_spots *spots,
                      const float weight[LANES], texture_samples *sums)
{
    const int width = level->width, height = level->height;
    _Alignas(64) int upper_at[LANES], lower_at[LANES];
    _Alignas(64) float across[LANES], down[LANES];
    EACH_LANE {
        const float x = clamp_float(spots->u[i] * (float)width - 0.5F, -1e9F, 1e9F);
        const float y = clamp_float(spots->v[i] * (float)height - 0.5F, -1e9F, 1e9F);
        const int column = floor_int(x), row = floor_int(y);
        across[i] = x - (float)column;
        down[i] = y - (float)row;
        upper_at[i] = (row & (height - 1)) * (width + 1) + (column & (width - 1));
        lower_at[i] = ((row + 1) & (height - 1)) * (width + 1) + (column & (width - 1));
    }
    _Alignas(64) uint32_t upper[LANES][2], lower[LANES][2];
    for (int i = 0; i < LANES; i++) {
        memcpy(upper[i], level->texels + upper_at[i], sizeof upper[i]);
        memcpy(lower[i], level->texels + lower_at[i], sizeof lower[i]);
    }
    EACH_LANE {
        const uint32_t top[] = {upper[i][0], upper[i][1]}, bottom[] = {lower[i][0], lower[i][1]};
        const float s = across[i], t = down[i], gain = weight[i] * (1.0F / 255);
        const float a = byte_at(top[0], 3), b = byte_at(top[1], 3);
        const float c = byte_at(bottom[0], 3), d = byte_at(bottom[1], 3);
        sums->root_colour.x[i] += gain * bilinear(top, bottom, 0, s, t);
        sums->root_colour.y[i] += gain * bilinear(top, bottom, 1, s, t);
        sums->root_colour.z[i] += gain * bilinear(top, bottom, 2, s, t);
        sums->alpha[i] += gain * bilinear(top, bottom, 3, s, t);
        sums->alpha_per_u[i] += gain * (float)width * mix(b - a, d - c, t);
        sums->alpha_per_v[i] += gain * (float)height * mix(c - a, d - b, s);
    }
}

ALIGHT_VECTORISED void filter_add(const sim_texture *texture, const texture_spots *spots,
                                  const float weight[LANES], texture_samples *sums)
{
    const float side = sqrtf((float)(texture->levels[0].width * texture->levels[0].height));
    const float last = (float)texture->level_count - 1;
    _Alignas(64) float detail[LANES], share[LANES];
    uint32_t needed = 0; /* a bit for each level */
    EACH_LANE {
        /* A little sharp, and half of each octave needs one level alone. */
        const float ideal = clamp_float(rough_log2(spots->footprint[i] * side) - 0.4F, 0, last);
        const int below = (int)ideal;
        detail[i] = (float)below + clamp_float((ideal - (float)below) * 2 - 0.5F, 0, 1);
        const uint32_t used = weight[i] > 0;
        needed |= used << (int)detail[i] | used << (int)(detail[i] + 0.999F);
    }
    for (; needed; needed &= needed - 1) {
        const int level = __builtin_ctz(needed);
        EACH_LANE
            share[i] = weight[i] * max_float(1 - fabsf(detail[i] - (float)level), 0);
        add_level(&texture->levels[level], spots, share, sums);
    }
}
