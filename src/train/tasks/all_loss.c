#include "train/tasks/all_loss.h"

#include "train/tasks/entropy.h"

#include <string.h>

/* Beside the classes' cross-entropy, which has a gain of 1. */
static const double box_gain = 3, centre_gain = 1, slope_gain = 0.4;
static const double hazard_gain = 2, scale_gain = 0.3, pooled_gain = 0.15;

/* Added to every error, so that no deviation shrinks to nothing and its gradient grows unbounded.
 */
static const double least_error = 0.02;

static double sign_of(double value)
{
    return (value > 0) - (value < 0);
}

/* Each of these adds the gradient of what it returns. */

static double absolute_loss(double error, double weight, float *gradient)
{
    *gradient += (float)(weight * sign_of(error));
    return weight * fabs(error);
}

/* Less the log-likelihood of a Laplace distribution with that standard deviation, raised so that
 * it is never negative. */
static double laplace_loss(double error, double log_sigma, double weight, float *gradient,
                           float *by_log_sigma)
{
    const double sharpness = M_SQRT2 * exp(-log_sigma);
    const double spread = (fabs(error) + least_error) * sharpness;
    *gradient += (float)(weight * sharpness * sign_of(error));
    *by_log_sigma += (float)(weight * (1 - spread));
    return weight * (spread - 1 - log(least_error * sharpness));
}

/* Each side's error as a share of the box, whose sum is nearly 1 - IoU once they are small. */
static double match_loss(const all_batch *batch, const cell_match *match, double weight,
                         const float *const *outputs, float *const *gradients)
{
    const cell_map map = all_map(batch, match->level, match->sample);
    const ptrdiff_t at = map.first + (ptrdiff_t)match->row * map.columns + match->column;
    const float *cell = outputs[match->level] + at;
    float *gradient = gradients[match->level] + at;
    const scored_box *box = &match->object->box;
    const vec2 centre = match->object->centre_px;
    const double x_px = (match->column + 0.5) * map.stride_px,
                 y_px = (match->row + 0.5) * map.stride_px;
    const double wanted_px[CELL_SLOPE] = {x_px - box->x1_px, y_px - box->y1_px, box->x2_px - x_px,
                                          box->y2_px - y_px, centre.x - x_px,   centre.y - y_px};
    const double sides_px[2] = {box->x2_px - box->x1_px, box->y2_px - box->y1_px};
    double loss = 0;
    for (int i = 0; i < CELL_SLOPE; i++) {
        const double unit_px = fmax(sides_px[i % 2], sides_px[1 - i % 2] / 4) + 3;
        const double gain = i < CELL_CENTRE_X ? box_gain : centre_gain;
        loss += absolute_loss(cell[i * map.cells] - wanted_px[i] / map.stride_px,
                              weight * gain * map.stride_px / unit_px, &gradient[i * map.cells]);
    }
    if (!isnan(match->object->slope_deg))
        loss += laplace_loss(
            cell[CELL_SLOPE * map.cells] - match->object->slope_deg / CELL_SLOPE_UNIT_DEG,
            cell[CELL_SLOPE_LOG_SIGMA * map.cells], weight * slope_gain,
            &gradient[CELL_SLOPE * map.cells], &gradient[CELL_SLOPE_LOG_SIGMA * map.cells]);
    return loss;
}

static const ground_cell *ground_under(const all_batch *batch, int sample, const cell_map *map,
                                       int column, int row)
{
    const int across = CELLS_SCALE_STRIDE_PX / map->stride_px;
    return &g_array_index(batch->slots[sample].ground, ground_cell,
                          row / across * (map->columns / across) + column / across);
}

static float *class_plane(const cell_map *map, float *level, int class_index)
{
    return level + map->first + (CELL_FIRST_CLASS + class_index) * map->cells;
}

/* Writes -1 for each class's score where it is not known to be background. */
static void mark_unknown(const all_batch *batch, int sample, const cell_map *map, float *level)
{
    for (int row = 0; row < map->rows; row++)
        for (int column = 0; column < map->columns; column++) {
            const bool *complete = ground_under(batch, sample, map, column, row)->complete;
            for (int i = 0; i < batch->class_count; i++)
                class_plane(map, level, i)[row * map->columns + column] = complete[i] ? 0 : -1;
        }
    const GArray *targets = batch->slots[sample].targets;
    for (guint i = 0; i < targets->len; i++) {
        const target *each = &g_array_index(targets, target, i);
        int columns[2], rows[2];
        all_cells_in(map, &each->box, columns, rows);
        for (int row = rows[0]; each->role != TARGET_OBJECT && row < rows[1]; row++)
            for (int column = columns[0]; column < columns[1]; column++)
                class_plane(map, level, each->box.class_index)[row * map->columns + column] = -1;
    }
}

/* The gradients hold what is wanted of each score on the way in. */
static double class_loss(const all_batch *batch, const cell_map *map, double weight,
                         const float *level, float *gradient)
{
    double loss = 0;
    for (int i = 0; i < batch->class_count; i++) {
        const ptrdiff_t first = class_plane(map, gradient, i) - gradient;
        for (ptrdiff_t at = first; at < first + map->cells; at++) {
            const float wanted = gradient[at];
            gradient[at] = 0;
            if (wanted >= 0)
                loss += cross_entropy(level[at], wanted,
                                      weight * batch->class_weights[i] *
                                          (wanted > 0 ? 1 : batch->background_weights[i]),
                                      &gradient[at]);
        }
    }
    return loss;
}

static double sample_weight(const all_batch *batch, int sample)
{
    const GArray *targets = batch->slots[sample].targets;
    int count = 0;
    for (guint i = 0; i < targets->len; i++)
        count += g_array_index(targets, target, i).role == TARGET_OBJECT;
    return all_crowd_weight(count);
}

static double object_loss(const all_batch *batch, const GArray *matches, double weight,
                          const float *const *outputs, float *const *gradients)
{
    for (int sample = 0; sample < batch->sample_count; sample++)
        for (int level = 0; level < CELLS_LEVELS; level++) {
            const cell_map map = all_map(batch, level, sample);
            mark_unknown(batch, sample, &map, gradients[level]);
        }
    double loss = 0;
    for (guint i = 0; i < matches->len; i++) {
        const cell_match *match = &g_array_index(matches, cell_match, i);
        const cell_map map = all_map(batch, match->level, match->sample);
        const int class_index = match->object->box.class_index;
        class_plane(&map, gradients[match->level],
                    class_index)[match->row * map.columns + match->column] = (float)match->quality;
        loss += match_loss(batch, match,
                           weight * sample_weight(batch, match->sample) * match->quality *
                               batch->class_weights[class_index],
                           outputs, gradients);
    }
    for (int sample = 0; sample < batch->sample_count; sample++)
        for (int level = 0; level < CELLS_LEVELS; level++) {
            const cell_map map = all_map(batch, level, sample);
            loss += class_loss(batch, &map, weight * sample_weight(batch, sample), outputs[level],
                               gradients[level]);
        }
    return loss;
}

static double hazard_loss(const all_batch *batch, int sample, double weight, const float *logits,
                          float *gradient)
{
    const cell_map map = all_map(batch, CELLS_HAZARDS_OUTPUT, sample);
    double loss = 0;
    for (int row = 0; row < map.rows; row++)
        for (int column = 0; column < map.columns; column++) {
            const float *wanted =
                ground_under(batch, sample, &map, column, row)
                    ->hazards[row % HAZARD_CELLS_ACROSS][column % HAZARD_CELLS_ACROSS];
            for (int kind = 0; !isnan(wanted[0]) && kind < ALIGHT_HAZARD_KINDS; kind++) {
                const ptrdiff_t at =
                    map.first + kind * map.cells + (ptrdiff_t)row * map.columns + column;
                loss += cross_entropy(logits[at], wanted[kind],
                                      weight * hazard_gain / (double)map.cells, &gradient[at]);
            }
        }
    return loss;
}

/* Of each cell's size, and of each pane's cells as flight pools them. Only the second term teaches
 * the deviations: a cell's own would be far wider than the pool's. */
static double scale_loss(const all_batch *batch, int sample, double weight, const float *scale,
                         float *gradient)
{
    const cell_map map = all_map(batch, CELLS_SCALE_OUTPUT, sample);
    const ground_cell *ground = (void *)batch->slots[sample].ground->data;
    const ptrdiff_t sizes = map.first + SCALE_LOG_SIZE * map.cells;
    const ptrdiff_t sigmas = map.first + SCALE_LOG_SIGMA * map.cells;
    const double cell_weight = weight / (double)map.cells;
    struct {
        double count, trust, error;
        float by_error, by_log_sigma;
    } panes[ALL_MAX_PANES] = {0};
    double loss = 0;
    for (ptrdiff_t i = 0; i < map.cells; i++) {
        if (isnan(ground[i].log_size))
            continue;
        const double error = scale[sizes + i] - ground[i].log_size,
                     trust = exp(-2.0 * scale[sigmas + i]);
        loss += absolute_loss(error, cell_weight * scale_gain, &gradient[sizes + i]);
        panes[ground[i].pane].count++;
        panes[ground[i].pane].trust += trust;
        panes[ground[i].pane].error += trust * error;
    }
    for (int i = 0; i < ALL_MAX_PANES; i++)
        if (panes[i].count > 0)
            loss += laplace_loss(panes[i].error / panes[i].trust,
                                 log(panes[i].count / panes[i].trust) / 2,
                                 cell_weight * pooled_gain * panes[i].count, &panes[i].by_error,
                                 &panes[i].by_log_sigma);
    for (ptrdiff_t i = 0; i < map.cells; i++) {
        if (isnan(ground[i].log_size))
            continue;
        const int pane = ground[i].pane;
        const double pooled = panes[pane].error / panes[pane].trust;
        const double share = exp(-2.0 * scale[sigmas + i]) / panes[pane].trust;
        const double apart = scale[sizes + i] - ground[i].log_size - pooled;
        gradient[sizes + i] += (float)(share * panes[pane].by_error);
        gradient[sigmas + i] +=
            (float)(share * (panes[pane].by_log_sigma - 2 * apart * panes[pane].by_error));
    }
    return loss;
}

double all_loss(const all_batch *batch, const GArray *matches, const float *const *outputs,
                float *const *gradients, const rank_group *ranks)
{
    enum { SAMPLES, QUALITY, SUMS };
    double sums[SUMS] = {[SAMPLES] = batch->sample_count};
    for (guint i = 0; i < matches->len; i++) {
        const cell_match *match = &g_array_index(matches, cell_match, i);
        sums[QUALITY] += sample_weight(batch, match->sample) * match->quality;
    }
    ranks_add(ranks, sums, SUMS);
    for (int i = 0; i < CELLS_OUTPUTS; i++)
        memset(gradients[i], 0, sizeof(float) * all_map(batch, i, batch->sample_count).first);

    /* With the samples in the sum, a batch without objects does not weigh more than others. */
    double loss =
        object_loss(batch, matches, 1 / (sums[QUALITY] + sums[SAMPLES]), outputs, gradients);
    for (int sample = 0; sample < batch->sample_count; sample++)
        loss += hazard_loss(batch, sample, 1 / sums[SAMPLES], outputs[CELLS_HAZARDS_OUTPUT],
                            gradients[CELLS_HAZARDS_OUTPUT]) +
                scale_loss(batch, sample, 1 / sums[SAMPLES], outputs[CELLS_SCALE_OUTPUT],
                           gradients[CELLS_SCALE_OUTPUT]);
    return loss;
}
