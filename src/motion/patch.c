#include "motion/patch.h"

#include "base/simd.h"
#include "image/warp.h"

#include <string.h>

/* A patch is sampled with a border, less the four corners. */
enum { SIDE = 8, BORDERED = SIDE + 2, SAMPLES = BORDERED * BORDERED - 4, MAX_STEPS = 8 };

static const float least_correlation = 0.72F, least_coarse_correlation = 0.4F;

typedef float row_vector __attribute__((vector_size(SIDE * sizeof(float))));
typedef int32_t row_integers __attribute__((vector_size(SIDE * sizeof(int32_t))));

/* A macro, as a function that passes vectors would depend on the instruction set. */
#define LOAD_ROW(p)                                                                                \
    __builtin_convertvector(                                                                       \
        (row_integers){(p)[0], (p)[1], (p)[2], (p)[3], (p)[4], (p)[5], (p)[6], (p)[7]} -           \
            DETAIL_ZERO,                                                                           \
        row_vector)

static inline float total(const row_vector *v)
{
    return (((*v)[0] + (*v)[4]) + ((*v)[2] + (*v)[6])) +
           (((*v)[1] + (*v)[5]) + ((*v)[3] + (*v)[7]));
}

/* The key's patch as the other picture would show it. */
typedef struct {
    row_vector value[SIDE], dx[SIDE], dy[SIDE];
    float xx, xy, yy, energy;
} stencil;

static inline void cut_stencil(grey level, vec2 centre_px, patch shape, stencil *out)
{
    float x_px[SAMPLES], y_px[SAMPLES];
    uint8_t samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        const int place = i + 1 + (i >= SIDE) + (i >= SAMPLES - SIDE), row = place / BORDERED;
        const float u = (float)(place % BORDERED) - 4.5F, v = (float)row - 4.5F;
        x_px[i] = (float)centre_px.x + u * (float)shape.right_px.x + v * (float)shape.down_px.x;
        y_px[i] = (float)centre_px.y + u * (float)shape.right_px.y + v * (float)shape.down_px.y;
    }
    warp_sample(level, x_px, y_px, SAMPLES, samples);
    row_vector xx = {0}, xy = {0}, yy = {0}, energy = {0};
    for (ptrdiff_t y = 0; y < SIDE; y++) {
        const uint8_t *row = samples + SIDE + y * BORDERED + 1;
        const uint8_t *above = y > 0 ? row - BORDERED : samples;
        const uint8_t *below = y < SIDE - 1 ? row + BORDERED : samples + SAMPLES - SIDE;
        out->value[y] = LOAD_ROW(row);
        out->dx[y] = (LOAD_ROW(row + 1) - LOAD_ROW(row - 1)) * 0.5F;
        out->dy[y] = (LOAD_ROW(below) - LOAD_ROW(above)) * 0.5F;
        xx += out->dx[y] * out->dx[y];
        xy += out->dx[y] * out->dy[y];
        yy += out->dy[y] * out->dy[y];
        energy += out->value[y] * out->value[y];
    }
    out->xx = total(&xx);
    out->xy = total(&xy);
    out->yy = total(&yy);
    out->energy = total(&energy);
}

/* Returns the correlation, or 0 if the patch is only an edge or leaves the picture. */
static inline float slide(const stencil *s, grey level, vec2 *centre_px, float precision_px)
{
    const float determinant = s->xx * s->yy - s->xy * s->xy, trace = s->xx + s->yy;
    if (!(determinant > 0.03F * trace * trace))
        return 0.0F;
    float correlation = 0.0F;
    for (int step = 0; step < MAX_STEPS; step++) {
        const double left = centre_px->x - 3.5, top = centre_px->y - 3.5;
        if (!(left >= 0 && top >= 0 && left < level.width_px - SIDE &&
              top < level.height_px - SIDE))
            return 0.0F;
        const float right = (float)(left - (int)left), lower = (float)(top - (int)top);
        const uint8_t *row = grey_row(level, (int)top) + (int)left;
        row_vector above = LOAD_ROW(row) * (1.0F - right) + LOAD_ROW(row + 1) * right;
        row_vector pull_x = {0}, pull_y = {0}, shared = {0}, energy = {0};
        for (int y = 0; y < SIDE; y++) {
            row += level.width_px;
            const row_vector below = LOAD_ROW(row) * (1.0F - right) + LOAD_ROW(row + 1) * right;
            const row_vector seen = above + (below - above) * lower, miss = s->value[y] - seen;
            above = below;
            pull_x += miss * s->dx[y];
            pull_y += miss * s->dy[y];
            shared += seen * s->value[y];
            energy += seen * seen;
        }
        const float px = total(&pull_x), py = total(&pull_y);
        const float dx = (s->yy * px - s->xy * py) / determinant;
        const float dy = (s->xx * py - s->xy * px) / determinant;
        centre_px->x += dx;
        centre_px->y += dy;
        correlation = total(&shared) / sqrtf(total(&energy) * s->energy + 1.0F);
        if (dx * dx + dy * dy < precision_px * precision_px)
            break;
    }
    return correlation;
}

ALIGHT_VECTORISED bool patch_align(const pyramid *key, const pyramid *now, patch shape,
                                   int coarsest_level, int finest_level, vec2 *now_px)
{
    for (int level = coarsest_level; level >= finest_level; level--) {
        ASSUME(level >= 0);
        const bool last = level == finest_level;
        stencil s;
        cut_stencil(key->levels[level], pyramid_rescale(shape.key_px, level), shape, &s);
        vec2 centre_px = pyramid_rescale(*now_px, level);
        const float correlation = slide(&s, now->levels[level], &centre_px, last ? 0.03F : 0.2F);
        if (correlation >= (last ? least_correlation : least_coarse_correlation))
            *now_px = pyramid_rescale(centre_px, -level);
        else if (last)
            return false;
    }
    return true;
}
