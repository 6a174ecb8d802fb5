#include "sim/worlds/grain.h"
#include "base/simd.h"
#include "sim/scene/noise.h"

/* Each octave's lattice is turned by a further golden angle, so that none line up. */
static const float turn_cos[OCTAVES] = {0.921F,  -0.942F, 0.469F,  0.251F,  -0.839F, 0.986F,
                                        -0.615F, -0.079F, 0.732F,  -1.000F, 0.743F,  -0.096F,
                                        -0.602F, 0.983F,  -0.848F, 0.268F};
static const float turn_sin[OCTAVES] = {0.389F,  0.335F,  -0.883F, 0.968F,  -0.544F, -0.165F,
                                        0.788F,  -0.997F, 0.682F,  -0.008F, -0.669F, 0.995F,
                                        -0.799F, 0.182F,  0.530F,  -0.964F};
static const float cells_per_m[OCTAVES] = {
    1 / 256.0F, 1 / 128.0F, 1 / 64.0F, 1 / 32.0F, 1 / 16.0F, 1 / 8.0F, 1 / 4.0F, 1 / 2.0F,
    1,          2,          4,         8,         16,        32,       64,       128};

static inline uint32_t scramble(uint32_t bits)
{
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6dU;
    return bits ^ (bits >> 13);
}

/* Where the lanes lie in one octave's lattice. */
typedef struct {
    _Alignas(64) uint32_t key[LANES];
    float across[LANES], along[LANES];
} lattice_cells;

static const uint32_t step_x = 0x8da6b343U, step_y = 0xd8163841U;

static void find_cells(const lanes3 *spots, int octave, uint32_t seed, lattice_cells *cells)
{
    const uint32_t salt = (seed * OCTAVES + (uint32_t)octave) * 0x9e3779b1U;
    const float c = turn_cos[octave] * cells_per_m[octave],
                s = turn_sin[octave] * cells_per_m[octave];
    EACH_LANE {
        const float x = spots->x[i] * c + spots->y[i] * s, y = spots->y[i] * c - spots->x[i] * s;
        const int column = floor_int(x), row = floor_int(y);
        const float dx = x - (float)column, dy = y - (float)row;
        cells->across[i] = dx * dx * (3 - 2 * dx);
        cells->along[i] = dy * dy * (3 - 2 * dy);
        cells->key[i] = (uint32_t)column * step_x + (uint32_t)row * step_y + salt;
    }
}

/* Value noise. Each field is ten bits of the hashes of a cell's corners. */
static void add_octave(const lattice_cells *cells, const float width_m[LANES], int octave,
                       grain_packet *out)
{
    EACH_LANE {
        const uint32_t key = cells->key[i];
        const uint32_t a = scramble(key), b = scramble(key + step_x), c = scramble(key + step_y),
                       d = scramble(key + step_x + step_y);
        const float gain = clamp_float(1.6F - width_m[i] * cells_per_m[octave], 0, 1);
        const float far = gain * cells->along[i], near = gain - far;
        const float of_b = near * cells->across[i], of_a = near - of_b;
        const float of_d = far * cells->across[i], of_c = far - of_d;
        for (int field = 0; field < GRAIN_FIELDS; field++) {
            const uint32_t mask = 1023U << (10 * field);
            const float sum = (of_a * (float)(int)(a & mask) + of_b * (float)(int)(b & mask)) +
                              (of_c * (float)(int)(c & mask) + of_d * (float)(int)(d & mask));
            out->from[field][octave][i] =
                sum * (2 / (float)mask) + (out->from[field][octave + 1][i] - gain);
        }
    }
}

ALIGHT_VECTORISED void grain_sample(const float x_m[LANES], const float y_m[LANES],
                                    const float pixel_m[LANES], uint32_t seed, grain_packet *out)
{
    const float reach_m = 1e6F; /* keeps the finest lattice inside an int */
    lanes3 spots;               /* z is the width that fades an octave */
    int faded = OCTAVES; /* how many octaves show in no lane */
    EACH_LANE {
        spots.x[i] = clamp_float(x_m[i], -reach_m, reach_m) + 97.3F;
        spots.y[i] = clamp_float(y_m[i], -reach_m, reach_m) - 61.7F;
        spots.z[i] = 1.3F * pixel_m[i];
        faded = min_int(faded, (int)rough_log2(spots.z[i] * (2 * cells_per_m[AT_8MM] / 1.6F)));
    }
    const int shown = OCTAVES - max_int(faded, 0);
    for (int octave = OCTAVES; octave >= shown; octave--)
        EACH_LANE
            out->from[0][octave][i] = out->from[1][octave][i] = out->from[2][octave][i] = 0;
    /* Two short loops overlap their rounds better than one long one. */
    lattice_cells cells[OCTAVES];
    for (int octave = shown - 1; octave >= 0; octave--)
        find_cells(&spots, octave, seed, &cells[octave]);
    for (int octave = shown - 1; octave >= 0; octave--)
        add_octave(&cells[octave], spots.z, octave, out);
}

ALIGHT_VECTORISED void grain_sample_rippling(const float x_m[LANES], const float y_m[LANES],
                                             const float pixel_m[LANES], uint32_t seed,
                                             float time_s, grain_packet *out)
{
    const float fade_s = 0.3F, drift_mps = 0.6F;
    const int fades = floor_int(time_s / fade_s);
    const float turn_rad = (float)M_PI_2 * (time_s / fade_s - (float)fades);
    _Alignas(64) float drifted_m[LANES];
    EACH_LANE
        drifted_m[i] = x_m[i] - drift_mps * time_s;
    grain_sample(drifted_m, y_m, pixel_m, seed + 101 * (uint32_t)fades, out);
    if (turn_rad == 0)
        return;
    grain_packet next;
    grain_sample(drifted_m, y_m, pixel_m, seed + 101 * ((uint32_t)fades + 1), &next);
    const float going = cosf(turn_rad), coming = sinf(turn_rad);
    for (int field = 0; field < GRAIN_FIELDS; field++)
        for (int octave = 0; octave < OCTAVES; octave++)
            EACH_LANE
                out->from[field][octave][i] =
                    going * out->from[field][octave][i] + coming * next.from[field][octave][i];
}

grain grain_at(float x_m, float y_m, float pixel_m, uint32_t seed, grain_packet *packet)
{
    lanes3 spots;
    EACH_LANE
        set_lane(&spots, i, (float3){x_m, y_m, pixel_m});
    grain_sample(spots.x, spots.y, spots.z, seed, packet);
    return (grain){packet, 0};
}
