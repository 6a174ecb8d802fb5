#include "motion/facets.h"

#include "base/simd.h"

typedef struct {
    plane_sums all, inner; /* inner cells' windows do not reach over the edge */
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
    static const float directions[HULL_POINTS / 2][2] = {{1, 0}, {5, 2},  {1, 1},  {2, 5},
                                                         {0, 1}, {-2, 5}, {-1, 1}, {-5, 2}};
    for (int k = 0; k < HULL_POINTS; k++) {
        const float reach =
            (k % 2 ? -1.0F : 1.0F) * (directions[k / 2][0] * x + directions[k / 2][1] * y);
        if (t->all.count == 1 || reach > t->reach[k]) {
            t->reach[k] = reach;
            t->hull[k] = cell;
        }
    }
}

static void tally_planes(const relief *ground, const regions_memory *memory, const uint8_t *labels,
                         tally *tallies)
{
    const int columns = ground->grid.columns;
    for (int i = 0; i < columns * ground->grid.rows; i++) {
        if (labels[i] == NO_REGION)
            continue;
        tally *t = &tallies[labels[i]];
        const vec2 ideal = {memory->x[i], memory->y[i]};
        const double w = ground->inverse_depths[i], weight = 1.0 / square(ground->sigmas[i]);
        plane_sums_add(&t->all, ideal, w, weight);
        t->depth += 1.0 / w;
        t->likeness_percent += ground->likeness_percent[i];
        t->noise += square(ground->sigmas[i] / w);
        if (region_surrounds(labels, i, columns, 1))
            plane_sums_add(&t->inner, ideal, w, weight);
        else
            extend_hull(t, i, memory->x[i], memory->y[i]);
    }
}

/* A cell less the mean of four others has 1.25 times the variance of one, and no tilt in it. */
static void tally_bumps(const relief *ground, const uint8_t *labels, tally *tallies)
{
    const int columns = ground->grid.columns, rows = ground->grid.rows;
    const float *w = ground->inverse_depths;
    for (int row = 0, i = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++, i++) {
            if (labels[i] == NO_REGION)
                continue;
            tally *t = &tallies[labels[i]];
            const int lag = t->lag, down = lag * columns;
            if (min_int(column, row) < lag || column >= columns - lag || row >= rows - lag ||
                !region_surrounds(labels, i, columns, lag))
                continue;
            const double mean = 0.25 * (w[i - lag] + w[i + lag] + w[i - down] + w[i + down]);
            t->bumps += square(1.0 - mean / w[i]) / 1.25;
            t->bump_count++;
        }
    }
}

/* From afar a window averages a stone or a ditch with the ground around it, and leaves a low bump
 * well inside the plane's tolerance. Against the cells just around it, it still stands out. */
static void drop_bumps(const relief *ground, double flatness, uint8_t *labels)
{
    const int c = ground->grid.columns;
    const float *w = ground->inverse_depths;
    const float least = (float)(0.6 * flatness),
                resolved_w = (float)(ground->grid.pitch / flatness);
    uint8_t bumps[RELIEF_MAX_CELLS] = {0};
    for (int i = 3 * c + 3; i < c * (ground->grid.rows - 3) - 3; i++) {
        if (labels[i] == NO_REGION || w[i] > resolved_w)
            continue;
        const float across = w[i] - 0.5F * (w[i - 3] + w[i + 3]);
        const float along = w[i] - 0.5F * (w[i - 3 * c] + w[i + 3 * c]);
        const float limit = least * w[i] * w[i], noise2 = ground->sigmas[i] * ground->sigmas[i];
        const float round = 0.5F * (across + along),
                    long_way = max_float(fabsf(across), fabsf(along));
        const bool stone = across * along > 0.25F * limit * limit &&
                           round * round > limit * limit + 20.0F * noise2;
        const bool ditch = long_way * long_way > 6.0F * limit * limit + 30.0F * noise2;
        bumps[i] = (stone || ditch) && labels[i - 3] != NO_REGION && labels[i + 3] != NO_REGION &&
                   labels[i - 3 * c] != NO_REGION && labels[i + 3 * c] != NO_REGION;
    }
    for (int i = 0; i < c * ground->grid.rows; i++)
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

void facets_find(relief *ground, const two_view *view, facet_lengths lengths,
                 regions_memory *memory, facet_set *out)
{
    tally tallies[ALIGHT_MAX_SURFACES] = {0};
    out->count = regions_find(ground, lengths.flatness, memory, out->labels);
    drop_bumps(ground, lengths.flatness, out->labels);
    doubt_strays(ground, view->plane, out->labels);
    tally_planes(ground, memory, out->labels, tallies);
    for (int i = 0; i < out->count; i++) {
        tally *t = &tallies[i];
        out->facets[i].cell_size = ground->grid.pitch * t->depth / t->all.count;
        const double lag = fmin(lengths.span / out->facets[i].cell_size, 0.15 * sqrt(t->all.count));
        t->lag = (int)fmax(lag, 2.0);
    }
    tally_bumps(ground, out->labels, tallies);
    for (int i = 0; i < out->count; i++)
        describe(ground, view, &tallies[i], &out->facets[i]);
}
