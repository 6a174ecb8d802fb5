#include "motion/creases.h"

enum { DIRECTIONS = 12, CUTS = 12, MOST_SAMPLES = 256, LEAST_SIDE_CELLS = 20 };

static const double least_crease_rad = 4.0 * RAD_PER_DEG;
static const double least_gain = 20.0; /* in squared deviations, over three more parameters */

typedef struct {
    int count;
    vec2 ideals[MOST_SAMPLES];
    double inverse_depths[MOST_SAMPLES], weights[MOST_SAMPLES];
    plane_sums sums;
} samples;

typedef struct {
    double misfit;
    plane_sums sides[2];
} cut;

static double own_misfit(const plane_sums *sums)
{
    return plane_misfit(sums, plane_fit(sums));
}

static void try_direction(const samples *s, double angle_rad, int least_count, cut *best)
{
    const vec2 across = {cos(angle_rad), sin(angle_rad)};
    double places[MOST_SAMPLES], low = INFINITY, high = -INFINITY;
    for (int i = 0; i < s->count; i++) {
        places[i] = across.x * s->ideals[i].x + across.y * s->ideals[i].y;
        low = places[i] < low ? places[i] : low;
        high = places[i] > high ? places[i] : high;
    }
    plane_sums strips[CUTS] = {0}, beyond[CUTS + 1] = {0}, before = {0};
    const double per_place = CUTS / (high - low + 1e-9);
    for (int i = 0; i < s->count; i++)
        plane_sums_add(&strips[(int)((places[i] - low) * per_place)], s->ideals[i],
                       s->inverse_depths[i], s->weights[i]);
    for (int k = CUTS - 1; k >= 0; k--)
        beyond[k] = plane_sums_joined(beyond[k + 1], strips[k]);
    for (int k = 1; k < CUTS; k++) {
        before = plane_sums_joined(before, strips[k - 1]);
        if (min_int(before.count, beyond[k].count) < least_count)
            continue;
        const double misfit = own_misfit(&before) + own_misfit(&beyond[k]);
        if (misfit < best->misfit && misfit >= 0.0)
            *best = (cut){misfit, {before, beyond[k]}};
    }
}

/* The line where two planes meet, as a plane of its own sign; false if they make no crease. */
static bool find_crease(const samples *s, double cells_per_sample, vec3 *crease)
{
    const double whole = own_misfit(&s->sums);
    const double least_count = fmax(LEAST_SIDE_CELLS / cells_per_sample, 0.15 * s->count);
    cut best = {.misfit = whole};
    for (int k = 0; k < DIRECTIONS; k++)
        try_direction(s, M_PI * k / DIRECTIONS, (int)least_count, &best);
    *crease = vec3_sub(plane_fit(&best.sides[0]), plane_fit(&best.sides[1]));

    plane_sums sides[2] = {0};
    for (int i = 0; i < s->count; i++)
        plane_sums_add(&sides[plane_inverse_depth(*crease, s->ideals[i]) > 0.0], s->ideals[i],
                       s->inverse_depths[i], s->weights[i]);
    const double misfit = own_misfit(&sides[0]) + own_misfit(&sides[1]);
    const double noise =
        fmax(misfit / s->count, 0.5) * fmax(CELLS_PER_SAMPLE / cells_per_sample, 1.0);
    return min_int(sides[0].count, sides[1].count) >= least_count &&
           whole - misfit > least_gain * noise &&
           vec3_angle_rad(plane_fit(&sides[0]), plane_fit(&sides[1])) > least_crease_rad;
}

/* Only inner cells are sampled: along an edge the depth bends toward what lies beyond. */
static void split_cells(const relief *ground, const regions_memory *memory, const int32_t *cells,
                        int cell_count, uint8_t *labels, int *count)
{
    const int c = ground->grid.columns, stride = 1 + cell_count / MOST_SAMPLES;
    samples s = {0};
    for (int n = 0; n < cell_count; n += stride) {
        const int i = cells[n];
        if (!region_surrounds(labels, i, c, 1))
            continue;
        s.ideals[s.count] = (vec2){memory->x[i], memory->y[i]};
        s.inverse_depths[s.count] = ground->inverse_depths[i];
        s.weights[s.count] = 1.0 / square(ground->sigmas[i]);
        plane_sums_add(&s.sums, s.ideals[s.count], s.inverse_depths[s.count], s.weights[s.count]);
        s.count++;
    }
    vec3 crease;
    if (s.count * stride < 2 * LEAST_SIDE_CELLS || !find_crease(&s, stride, &crease))
        return;
    for (int n = 0; n < cell_count; n++)
        if (plane_inverse_depth(crease, (vec2){memory->x[cells[n]], memory->y[cells[n]]}) > 0.0)
            labels[cells[n]] = (uint8_t)*count;
    ++*count;
}

int creases_split(const relief *ground, regions_memory *memory, uint8_t *labels, int count)
{
    const int cell_count = ground->grid.columns * ground->grid.rows;
    bool unsettled[NO_REGION + 1] = {0};
    for (int r = 0; r < count; r++)
        unsettled[r] = true;
    for (int round = 0; round < 2; round++) { /* a hip roof has four faces */
        int ends[NO_REGION + 2] = {0};
        for (int i = 0, end = 0; i < cell_count; i = end) {
            end = region_run_end(labels, i, cell_count);
            ends[labels[i] + 1] += unsettled[labels[i]] ? end - i : 0;
        }
        for (int r = 0; r < count; r++)
            ends[r + 1] += ends[r];
        for (int i = 0, end = 0; i < cell_count; i = end) {
            end = region_run_end(labels, i, cell_count);
            if (!unsettled[labels[i]])
                continue;
            int32_t *run = memory->queue + ends[labels[i]];
            ends[labels[i]] += end - i;
            for (int k = 0; k < end - i; k++)
                run[k] = i + k;
        }
        for (int r = 0, listed = count; r < listed && count < MAX_REGIONS; r++) {
            const int first = r ? ends[r - 1] : 0, before = count;
            split_cells(ground, memory, memory->queue + first, ends[r] - first, labels, &count);
            unsettled[r] = unsettled[before] = count > before;
        }
    }
    return count;
}
