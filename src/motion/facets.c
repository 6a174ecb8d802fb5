#include "motion/facets.h"

#include "base/simd.h"

typedef struct {
    plane_sums all, inner, rim; /* inner cells' windows do not reach over the edge */
    double bumps, noise, depth, likeness_percent;
    int bump_count, lag;
    float reach[HULL_POINTS];
    int hull[HULL_POINTS];
} tally;

double facet_fit_sigma_rad(const plane_sums *sums, vec3 plane)
{
    const double misfit = plane_misfit(sums, plane) / fmax(sums->count - 3.0, 1.0);
    return plane_tilt_sigma_rad(sums, plane) * sqrt(CELLS_PER_SAMPLE * fmax(misfit, 1.0));
}

/* The noise is itself known only to within a half. */
roughness facet_roughness(double variance, double noise_variance, int cell_count)
{
    const double doubt = 2.0 * sqrt(2.0 * CELLS_PER_SAMPLE / fmax(cell_count, 1.0));
    const double rms = sqrt(fmax(variance - noise_variance, 0.0));
    const double low = sqrt(fmax(variance / (1.0 + doubt) - 2.25 * noise_variance, 0.0));
    const double high = sqrt(fmax(variance * (1.0 + doubt) - 0.25 * noise_variance, 0.0));
    return (roughness){rms, 0.5 * fmax(high - rms, rms - low)};
}

static void extend_hull(tally *t, int cell, float x, float y)
{
    static const float along_x[HULL_POINTS] = {1, -1, 5,  -5, 1,  -1, 2,  -2,
                                               0, 0,  -2, 2,  -1, 1,  -5, 5};
    static const float along_y[HULL_POINTS] = {0, 0,  2, -2, 1, -1, 5, -5,
                                               1, -1, 5, -5, 1, -1, 2, -2};
#pragma GCC unroll 4
    for (int k = 0; k < HULL_POINTS; k++) {
        const float reach = along_x[k] * x + along_y[k] * y;
        const bool further = (t->rim.count == 1) | (reach > t->reach[k]);
        t->reach[k] = further ? reach : t->reach[k];
        t->hull[k] = further ? cell : t->hull[k];
    }
}

ALIGHT_VECTORISED static void tally_planes(const relief *ground, const regions_memory *memory,
                                           const uint8_t *labels, tally *tallies)
{
    const int columns = ground->grid.columns, count = columns * ground->grid.rows;
    for (int first = 0, end = 0; first < count; first = end) {
        end = region_run_end(labels, first, count);
        if (labels[first] == NO_REGION)
            continue;
        tally *t = &tallies[labels[first]];
        plane_sums inner = t->inner;
        double depth = 0.0, noise = 0.0;
        int likeness_percent = 0;
        for (int i = first; i < end; i++) {
            const vec2 ideal = {memory->x[i], memory->y[i]};
            const float w = ground->inverse_depths[i], sigma = ground->sigmas[i], z = 1.0F / w;
            const double weight = 1.0 / square(sigma);
            depth += z;
            noise += square(sigma * z);
            likeness_percent += ground->likeness_percent[i];
            if (region_surrounds(labels, i, columns, 1)) {
                plane_sums_add(&inner, ideal, w, weight);
            } else {
                plane_sums_add(&t->rim, ideal, w, weight);
                extend_hull(t, i, memory->x[i], memory->y[i]);
            }
        }
        t->inner = inner;
        t->depth += depth;
        t->noise += noise;
        t->likeness_percent += likeness_percent;
    }
}

/* A cell less the mean of four others has 1.25 times the variance of one, and no tilt in it. */
static void tally_bumps(const relief *ground, const uint8_t *labels, tally *tallies)
{
    const int columns = ground->grid.columns, rows = ground->grid.rows;
    const float *w = ground->inverse_depths;
    for (int first = 0, end = 0; first < columns * rows; first = end) {
        end = region_run_end(labels, first, columns * rows);
        if (labels[first] == NO_REGION)
            continue;
        tally *t = &tallies[labels[first]];
        const int lag = t->lag, down = lag * columns;
        /* The grid's border has no label, so a run stays in its row. */
        const int left = first - first % columns;
        const int last = min_int(min_int(end, left + columns - lag), columns * rows - down);
        double bumps = 0.0;
        int count = 0;
        for (int i = max_int(max_int(first, left + lag), down); i < last; i++) {
            if (!region_surrounds(labels, i, columns, lag))
                continue;
            bumps +=
                square(1.0 - 0.25 * (w[i - lag] + w[i + lag] + w[i - down] + w[i + down]) / w[i]);
            count++;
        }
        t->bumps += bumps / 1.25;
        t->bump_count += count;
    }
}

/* From afar a window averages a stone or a ditch with the ground around it, and leaves a low bump
 * well inside the plane's tolerance. Against the cells just around it, it still stands out. */
ALIGHT_VECTORISED static void drop_bumps(const relief *ground, double flatness,
                                         uint8_t *restrict labels)
{
    const int c = ground->grid.columns, count = c * ground->grid.rows;
    const float *w = ground->inverse_depths;
    const float least = (float)(0.6 * flatness),
                resolved_w = (float)(ground->grid.pitch / flatness);
    uint8_t bumps[RELIEF_MAX_CELLS] = {0};
    for (int i = 3 * c + 3; i < count - 3 * c - 3; i++) {
        const float across = w[i] - 0.5F * (w[i - 3] + w[i + 3]);
        const float along = w[i] - 0.5F * (w[i - 3 * c] + w[i + 3 * c]);
        const float limit = least * w[i] * w[i], noise2 = ground->sigmas[i] * ground->sigmas[i];
        const float round = 0.5F * (across + along),
                    long_way = max_float(fabsf(across), fabsf(along));
        const bool stone = (across * along > 0.25F * limit * limit) &
                           (round * round > limit * limit + 20.0F * noise2);
        const bool ditch = long_way * long_way > 6.0F * limit * limit + 30.0F * noise2;
        const bool surrounded = (labels[i - 3] != NO_REGION) & (labels[i + 3] != NO_REGION) &
                                (labels[i - 3 * c] != NO_REGION) & (labels[i + 3 * c] != NO_REGION);
        bumps[i] = (stone | ditch) & surrounded & (w[i] <= resolved_w);
    }
    for (int i = 0; i < count; i++)
        labels[i] = bumps[i] ? NO_REGION : labels[i];
}

static void describe(const relief *ground, const two_view *view, const tally *t, facet *out)
{
    const plane_sums *sums = t->inner.count >= 16 ? &t->inner : &t->all;
    out->plane = plane_fit(sums);
    out->fit_sigma_rad = facet_fit_sigma_rad(sums, out->plane);
    for (int k = 0; k < HULL_POINTS; k++)
        out->hull[k] = plane_point(out->plane, cell_ideal_at(ground->grid, t->hull[k]));
    out->motion_sigma_rad = two_view_shape_sigma(view, out->hull, HULL_POINTS).tilt_rad;

    /* A share of the depth is that share of the plane's distance, across the plane. */
    const double distance2 = 1.0 / vec3_dot(out->plane, out->plane);
    const double noise_variance = t->noise / t->all.count * distance2;
    const double misfit = plane_misfit(&t->all, out->plane) / t->all.count;
    const roughness rough =
        t->bump_count >= 16
            ? facet_roughness(t->bumps / t->bump_count * distance2, noise_variance, t->bump_count)
            : facet_roughness(misfit * noise_variance, noise_variance, t->all.count);
    out->noise = sqrt(noise_variance);
    out->likeness_percent = t->likeness_percent / t->all.count;
    out->roughness = rough.rms;
    /* Bumps narrower than a window are averaged away unseen. */
    out->roughness_sigma = hypot(rough.sigma, 0.12 * out->cell_size);
}

static void doubt_strays(relief *ground, vec3 plane, const uint8_t *labels)
{
    for (int i = 0; i < ground->grid.columns * ground->grid.rows; i++) {
        const float w = ground->inverse_depths[i], sigma = ground->sigmas[i];
        if (ground->states[i] == CELL_MEASURED && labels[i] == NO_REGION &&
            sigma > PRECISE_RELATIVE_SIGMA * w &&
            fabs(w - plane_inverse_depth(plane, cell_ideal_at(ground->grid, i))) < 4.0 * sigma)
            ground->states[i] = CELL_VAGUE;
    }
}

void facets_measure(relief *ground, const two_view *view, facet_lengths lengths,
                    const regions_memory *memory, facet_set *out)
{
    tally tallies[ALIGHT_MAX_SURFACES] = {0};
    drop_bumps(ground, lengths.flatness, out->labels);
    doubt_strays(ground, view->plane, out->labels);
    tally_planes(ground, memory, out->labels, tallies);
    for (int i = 0; i < out->count; i++) {
        tally *t = &tallies[i];
        t->all = plane_sums_joined(t->inner, t->rim);
        out->facets[i].cell_size = ground->grid.pitch * t->depth / t->all.count;
        const double lag = fmin(lengths.span / out->facets[i].cell_size, 0.15 * sqrt(t->all.count));
        t->lag = (int)fmax(lag, 2.0);
    }
    tally_bumps(ground, out->labels, tallies);
    for (int i = 0; i < out->count; i++)
        describe(ground, view, &tallies[i], &out->facets[i]);
}
