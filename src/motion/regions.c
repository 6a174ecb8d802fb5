/* Regions grow from the flattest places through cells that lie on their plane and lean as it does.
 * The second test stops one face of a roof at the ridge, where the other is still near its plane.
 * Edges and noisy cells, whose lean is not known, then join the plane that fits them best. */
#include "motion/regions.h"

#include "base/simd.h"
#include "motion/creases.h"

#include <string.h>

enum { LEAST_CORE_CELLS = 9, LEAST_CELLS = 24, SEED_PASSES = 4, EDGE_PASSES = 3 };

static const double lean_tolerance_rad = 7.0 * RAD_PER_DEG;

typedef struct {
    const relief *ground;
    regions_memory *memory;
    uint8_t *labels;
    double tolerance;
    int columns, cell_count, count;
} splitter;

/* Gradients, and how rough each cell's 3x3 surroundings are for their noise. */
ALIGHT_VECTORISED static void survey_cells(const splitter *s)
{
    regions_memory *restrict m = s->memory;
    const cell_grid grid = s->ground->grid;
    for (int row = 0; row < grid.rows; row++) {
        for (int column = 0; column < grid.columns; column++) {
            const vec2 ideal = cell_ideal(grid, column, row);
            m->x[row * grid.columns + column] = (float)ideal.x;
            m->y[row * grid.columns + column] = (float)ideal.y;
        }
    }
    const float *restrict w = s->ground->inverse_depths, *restrict sigmas = s->ground->sigmas;
    const uint8_t *restrict states = s->ground->states;
    const int c = s->columns, end = s->cell_count - c - 1;
    ASSUME(c > 0 && end > 0);
    for (int i = 0; i <= c; i++)
        m->gradient_x[i] = m->gradient_x[end + i] = NAN;
    const float per_span = 1.0F / (6.0F * (float)grid.pitch);
    for (int i = c + 1; i < end; i++) {
        int measured = 0;
#pragma GCC unroll 9
        for (int k = 0; k < 9; k++)
            measured += states[i + (k / 3 - 1) * c + k % 3 - 1] == CELL_MEASURED;
        const float falling = w[i + c + 1] - w[i - c - 1], rising = w[i - c + 1] - w[i + c - 1];
        const float bows = fabsf(w[i - 1] + w[i + 1] - 2 * w[i]) +
                           fabsf(w[i - c] + w[i + c] - 2 * w[i]) +
                           fabsf(w[i - c - 1] + w[i + c + 1] - 2 * w[i]) +
                           fabsf(w[i - c + 1] + w[i + c - 1] - 2 * w[i]);
        m->gradient_x[i] =
            measured == 9 ? (falling + rising + w[i + 1] - w[i - 1]) * per_span : NAN;
        m->gradient_y[i] = (falling - rising + w[i + c] - w[i - c]) * per_span;
        m->ranks[i] = measured == 9 ? 0.25F * bows / sigmas[i] : INFINITY;
    }
}

static inline void add_cell(const splitter *s, plane_sums *sums, int cell)
{
    plane_sums_add(sums, (vec2){s->memory->x[cell], s->memory->y[cell]},
                   s->ground->inverse_depths[cell], 1.0 / square(s->ground->sigmas[cell]));
}

/* A plane with what the tests need of it, as they run for every cell. */
typedef struct {
    float x, y, z, slack2, lean2, noise_to_lean;
} gauge;

static gauge gauge_of(const splitter *s, vec3 plane)
{
    const double length2 = vec3_dot(plane, plane);
    return (gauge){(float)plane.x,
                   (float)plane.y,
                   (float)plane.z,
                   (float)(square(s->tolerance) * length2),
                   (float)(square(lean_tolerance_rad) * length2),
                   (float)(1.6 / s->ground->grid.pitch)};
}

/* The squared distance from the plane, as a share of what is allowed. */
static inline float excess(const splitter *s, const gauge *plane, int cell, float deviations)
{
    const float w = s->ground->inverse_depths[cell], noise = deviations * s->ground->sigmas[cell];
    const float miss =
        w - (plane->x * s->memory->x[cell] + plane->y * s->memory->y[cell] + plane->z);
    return miss * miss / (plane->slack2 * w * w + noise * noise);
}

/* False where the lean is not known, which includes every cell that is not measured. */
static inline bool leans_alike(const splitter *s, const gauge *plane, int cell)
{
    const float noise = plane->noise_to_lean * s->ground->sigmas[cell];
    const float x = s->memory->gradient_x[cell] - plane->x,
                y = s->memory->gradient_y[cell] - plane->y;
    return x * x + y * y < noise * noise + plane->lean2;
}

static void grow_from(splitter *s, int seed)
{
    regions_memory *m = s->memory;
    const int steps[4] = {-1, 1, -s->columns, s->columns};
    plane_sums sums = {0};
    for (int k = 0; k < 9; k++)
        add_cell(s, &sums, seed + (k / 3 - 1) * s->columns + k % 3 - 1);
    gauge plane = gauge_of(s, plane_fit(&sums));
    uint8_t *restrict labels = s->labels;
    const uint8_t label = (uint8_t)s->count;
    int size = 0, refit_at = 8;
    /* Once the plane is sure, it grows by runs along a row, which mispredict fewer branches. */
    m->queue[size++] = seed;
    labels[seed] = label;
    for (int head = 0; head < size; head++) {
        for (int k = 0; k < 4; k++) {
            const int run = k < 2 ? 1 + size / 64 : 1;
            for (int n = 0, cell = m->queue[head] + steps[k]; n < run; n++, cell += steps[k]) {
                if (labels[cell] != NO_REGION || !leans_alike(s, &plane, cell) ||
                    excess(s, &plane, cell, 3.0F) > 1.0F)
                    break;
                labels[cell] = label;
                m->queue[size++] = cell;
                add_cell(s, &sums, cell);
            }
        }
        if (size >= refit_at) {
            plane = gauge_of(s, plane_fit(&sums));
            refit_at = size * 5 / 4;
        }
    }
    if (size >= LEAST_CORE_CELLS) {
        m->sums[s->count] = sums;
        m->planes[s->count++] = plane_fit(&sums);
        return;
    }
    for (int i = 0; i < size; i++) {
        s->labels[m->queue[i]] = NO_REGION;
        m->seed_passes[m->queue[i]] = SEED_PASSES;
    }
}

/* Each pass allows twice the roughness. All but the last start only well inside a face. */
ALIGHT_VECTORISED static void rank_seeds(const splitter *s)
{
    const int c = s->columns, end = s->cell_count - 2 * c - 2;
    const float *restrict ranks = s->memory->ranks;
    uint8_t *restrict passes = s->memory->seed_passes;
    ASSUME(c > 0);
    memset(passes, SEED_PASSES, s->cell_count);
    for (int i = 2 * c + 2; i < end; i++) {
        const float around = ranks[i - 1] + ranks[i + 1] + ranks[i - c] + ranks[i + c];
        int allowed = ranks[i] < 4.0F;
        for (int pass = 0; pass < SEED_PASSES - 1; pass++) {
            const float roughest = 0.5F * (float)(1 << pass);
            allowed += (ranks[i] < roughest) & (around < 6.0F * roughest);
        }
        passes[i] = (uint8_t)(SEED_PASSES - allowed);
    }
}

static void grow_all(splitter *s)
{
    const uint8_t *passes = s->memory->seed_passes, *end = passes + s->cell_count;
    rank_seeds(s);
    for (int pass = 0; pass < SEED_PASSES; pass++) {
        const uint8_t *next = passes;
        while (s->count < MAX_REGIONS && (next = memchr(next, pass, end - next))) {
            const int seed = (int)(next - passes);
            if (s->labels[seed] == NO_REGION)
                grow_from(s, seed);
            next = passes + (s->labels[seed] == NO_REGION
                                 ? seed + 1
                                 : region_run_end(s->labels, seed, s->cell_count));
        }
    }
}

static void attach_edges(const splitter *s)
{
    regions_memory *m = s->memory;
    const int steps[4] = {-1, 1, -s->columns, s->columns};
    int waiting = 0;
    gauge gauges[MAX_REGIONS];
    for (int r = 0; r < s->count; r++)
        gauges[r] = gauge_of(s, m->planes[r]);
    for (int i = 0; i < s->cell_count; i++)
        if (s->labels[i] == NO_REGION && s->ground->states[i] == CELL_MEASURED)
            m->queue[waiting++] = i;
    for (int pass = 0; pass < EDGE_PASSES; pass++) {
        for (int n = 0; n < waiting; n++) {
            float least = 1.0F;
            m->choices[n] = NO_REGION;
            for (int k = 0; k < 4; k++) {
                const uint8_t label = s->labels[m->queue[n] + steps[k]];
                const float share =
                    label == NO_REGION ? INFINITY : excess(s, &gauges[label], m->queue[n], 4.0F);
                if (share < least) {
                    least = share;
                    m->choices[n] = label;
                }
            }
        }
        int left = 0;
        for (int n = 0; n < waiting; n++) {
            s->labels[m->queue[n]] = m->choices[n];
            if (m->choices[n] == NO_REGION)
                m->queue[left++] = m->queue[n];
        }
        waiting = left;
    }
}

/* Whether another plane serves a region's cells about as well as its own. */
static bool plane_serves(const splitter *s, int region, vec3 plane)
{
    const plane_sums *sums = &s->memory->sums[region];
    const vec3 own = s->memory->planes[region];
    const double allowed = 0.6 * s->tolerance * sums->w / sums->weight * vec3_norm(plane);
    const double tilt_sigma_rad = plane_tilt_sigma_rad(sums, own) * sqrt(CELLS_PER_SAMPLE);
    return plane_misfit(sums, plane) - plane_misfit(sums, own) <
               square(allowed) * sums->weight + 1.5 * sums->count &&
           vec3_angle_rad(own, plane) < 2.5 * RAD_PER_DEG + 3.0 * tilt_sigma_rad;
}

static void note_touch(regions_memory *m, uint8_t a, uint8_t b)
{
    if (a != NO_REGION && b != NO_REGION && a != b)
        m->touching[a][b] = m->touching[b][a] = true;
}

/* Joins neighbours that are one plane; owners[r] becomes the region that r is now part of. */
static void merge_coplanar(const splitter *s, uint8_t *owners)
{
    regions_memory *m = s->memory;
    memset(m->touching, 0, sizeof m->touching);
    for (int i = 0, end = 0; i < s->cell_count - s->columns; i = end) {
        const uint8_t a = s->labels[i], *below = s->labels + s->columns;
        end = region_run_end(s->labels, i, s->cell_count - s->columns);
        note_touch(m, a, s->labels[end]);
        for (int k = i; k < end && a != NO_REGION; k = region_run_end(below, k, end))
            note_touch(m, a, below[k]);
    }
    for (int a = 0; a < s->count; a++)
        owners[a] = (uint8_t)a;
    for (int a = 0; a < s->count; a++) {
        for (int b = 0; b < s->count && owners[a] == a; b++) {
            if (b == a || owners[b] != b || !m->touching[a][b])
                continue;
            const plane_sums joined = plane_sums_joined(m->sums[a], m->sums[b]);
            const vec3 plane = plane_fit(&joined);
            if (!plane_serves(s, a, plane) || !plane_serves(s, b, plane))
                continue;
            m->sums[a] = joined;
            m->planes[a] = plane;
            for (int r = 0; r < s->count; r++) {
                owners[r] = owners[r] == b ? (uint8_t)a : owners[r];
                m->touching[a][r] = m->touching[r][a] = m->touching[a][r] || m->touching[b][r];
            }
            b = -1; /* a has new neighbours */
        }
    }
}

static int keep_largest(uint8_t *labels, int cell_count, int count)
{
    int sizes[NO_REGION + 1] = {0}, kept = 0;
    uint8_t ranks[NO_REGION + 1];
    memset(ranks, NO_REGION, sizeof ranks);
    for (int i = 0, end = 0; i < cell_count; i = end) {
        end = region_run_end(labels, i, cell_count);
        sizes[labels[i]] += end - i;
    }
    for (; kept < ALIGHT_MAX_SURFACES; kept++) {
        int largest = 0;
        for (int r = 1; r < count; r++)
            largest = sizes[r] > sizes[largest] ? r : largest;
        if (sizes[largest] < LEAST_CELLS)
            break;
        sizes[largest] = 0;
        ranks[largest] = (uint8_t)kept;
    }
    for (int i = 0; i < cell_count; i++)
        labels[i] = ranks[labels[i]];
    return kept;
}

int regions_find(const relief *ground, double tolerance, regions_memory *memory, uint8_t *labels)
{
    splitter s = {ground,
                  memory,
                  labels,
                  tolerance,
                  ground->grid.columns,
                  ground->grid.columns * ground->grid.rows,
                  0};
    uint8_t owners[NO_REGION + 1] = {[NO_REGION] = NO_REGION};
    memset(labels, NO_REGION, s.cell_count);
    survey_cells(&s);
    grow_all(&s);
    attach_edges(&s);
    merge_coplanar(&s, owners);
    for (int i = 0; i < s.cell_count; i++)
        labels[i] = owners[labels[i]];
    return keep_largest(labels, s.cell_count, s.count);
}

int regions_split(const relief *ground, regions_memory *memory, uint8_t *labels, int count)
{
    return keep_largest(labels, ground->grid.columns * ground->grid.rows,
                        creases_split(ground, memory, labels, count));
}
