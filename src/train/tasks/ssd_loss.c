#include "train/tasks/ssd_loss.h"

#include "base/simd.h"
#include "base/statistics.h"
#include "infer/ssd.h"

#include <math.h>
#include <string.h>

enum { NEGATIVES_PER_MATCH = 3, MIN_NEGATIVES = 8 };
enum { BACKGROUND = -1, LEFT_OUT = -2 }; /* in the place of a target's index */

static const float match_iou = 0.5F, doubtful_iou = 0.3F, crowd_share = 0.5F;

head_shapes ssd_shapes(int width_px, int height_px, int class_count)
{
    head_shapes heads = {.level_count = SSD_LEVELS,
                         .field_count = SSD_FIRST_CLASS_FIELD + class_count,
                         .boxes_per_cell = SSD_BOXES_PER_CELL,
                         .input_width_px = width_px,
                         .input_height_px = height_px};
    for (int level = 0; level < SSD_LEVELS; level++) {
        heads.columns[level] = width_px >> (3 + level);
        heads.rows[level] = height_px >> (3 + level);
    }
    return heads;
}

/* Every default box, and room to work on one sample. */
typedef struct {
    int count;
    float *x_px, *y_px, *width_px, *height_px;
    int *levels, *offsets; /* of its first field, in the first sample */
    float *overlaps, *best_overlaps;
    double *hardness, *ranked;
} default_boxes;

static default_boxes lay_out(const head_shapes *heads)
{
    default_boxes all = {0};
    size_t count = 0;
    for (int level = 0; level < SSD_LEVELS; level++)
        count += (size_t)head_cells(heads, level) * SSD_BOXES_PER_CELL;
    all.x_px = g_new(float, 6 * count);
    all.y_px = all.x_px + count;
    all.width_px = all.y_px + count;
    all.height_px = all.width_px + count;
    all.overlaps = all.height_px + count;
    all.best_overlaps = all.overlaps + count;
    all.levels = g_new(int, 2 * count);
    all.offsets = all.levels + count;
    all.hardness = g_new(double, 2 * count);
    all.ranked = all.hardness + count;
    for (int level = 0; level < SSD_LEVELS; level++) {
        const ssd_head head = {level, heads->columns[level], heads->rows[level],
                               heads->input_width_px, heads->input_height_px};
        for (int box = 0; box < SSD_BOXES_PER_CELL; box++)
            for (int cell = 0; cell < head_cells(heads, level); cell++, all.count++) {
                const default_box at = ssd_default_box(&head, box, cell);
                all.x_px[all.count] = at.x_px;
                all.y_px[all.count] = at.y_px;
                all.width_px[all.count] = at.width_px;
                all.height_px[all.count] = at.height_px;
                all.levels[all.count] = level;
                all.offsets[all.count] = (int)head_offset(heads, level, 0, box) + cell;
            }
    }
    return all;
}

/* The IoU of each default box; for a crowd, the share of it that lies inside. */
ALIGHT_VECTORISED static void measure_overlaps(const default_boxes *all, const target *wanted,
                                               float *restrict overlaps)
{
    const scored_box box = wanted->box;
    const float weight = wanted->role == TARGET_CROWD ? 0 : 1;
    const float area = (box.x2_px - box.x1_px) * (box.y2_px - box.y1_px);
    for (int i = 0; i < all->count; i++) {
        const float across = min_float(all->x_px[i] + all->width_px[i] / 2, box.x2_px) -
                             max_float(all->x_px[i] - all->width_px[i] / 2, box.x1_px);
        const float down = min_float(all->y_px[i] + all->height_px[i] / 2, box.y2_px) -
                           max_float(all->y_px[i] - all->height_px[i] / 2, box.y1_px);
        const float shared = max_float(across, 0) * max_float(down, 0);
        overlaps[i] = shared / (all->width_px[i] * all->height_px[i] + weight * (area - shared));
    }
}

/* Each object gets the default box that fits it best, and every other that overlaps it by half. */
static void match(const default_boxes *all, const GArray *targets, int *matches)
{
    const float taken = 2; /* above any overlap */
    for (int i = 0; i < all->count; i++) {
        matches[i] = BACKGROUND;
        all->best_overlaps[i] = 0;
    }
    for (int t = 0; t < (int)targets->len; t++) {
        const target *wanted = &g_array_index(targets, target, t);
        measure_overlaps(all, wanted, all->overlaps);
        if (wanted->role != TARGET_OBJECT) {
            const float least = wanted->role == TARGET_CROWD ? crowd_share : doubtful_iou;
            for (int i = 0; i < all->count; i++)
                if (all->overlaps[i] >= least && matches[i] == BACKGROUND)
                    matches[i] = LEFT_OUT;
            continue;
        }
        /* Of the boxes that hold a small object whole, the one nearest to it. */
        int best = -1;
        float best_merit = 0;
        for (int i = 0; i < all->count; i++) {
            const float overlap = all->overlaps[i];
            if (overlap >= match_iou && overlap > all->best_overlaps[i]) {
                all->best_overlaps[i] = overlap;
                matches[i] = t;
            }
            if (overlap <= best_merit || all->best_overlaps[i] == taken)
                continue;
            const float off_px = fabsf(wanted->box.x1_px + wanted->box.x2_px - 2 * all->x_px[i]) +
                                 fabsf(wanted->box.y1_px + wanted->box.y2_px - 2 * all->y_px[i]);
            const float merit = overlap / (1 + 1e-4F * off_px);
            if (merit > best_merit) {
                best_merit = merit;
                best = i;
            }
        }
        if (best >= 0) {
            all->best_overlaps[best] = taken;
            matches[best] = t;
        }
    }
}

/* One default box in one sample. */
typedef struct {
    const float *values;
    float *gradients;
    ptrdiff_t step;
    int count;
} box_fields;

static double class_loss(box_fields fields, int wanted_field, double weight)
{
    double top = -INFINITY, sum = 0;
    for (int i = SSD_BACKGROUND_FIELD; i < fields.count; i++)
        top = fmax(top, fields.values[i * fields.step]);
    for (int i = SSD_BACKGROUND_FIELD; i < fields.count; i++)
        sum += exp(fields.values[i * fields.step] - top);
    for (int i = SSD_BACKGROUND_FIELD; i < fields.count; i++)
        fields.gradients[i * fields.step] =
            (float)(weight *
                    (exp(fields.values[i * fields.step] - top) / sum - (i == wanted_field)));
    return weight * (log(sum) + top - fields.values[wanted_field * fields.step]);
}

static double place_loss(box_fields fields, default_box from, const scored_box *wanted,
                         double weight)
{
    float offsets[4];
    ssd_encode(from, wanted, offsets);
    double loss = 0;
    for (int i = 0; i < 4; i++) {
        const double miss = (double)fields.values[i * fields.step] - offsets[i];
        loss += fabs(miss) < 1 ? miss * miss / 2 : fabs(miss) - 0.5;
        fields.gradients[i * fields.step] = (float)(weight * CLAMP(miss, -1, 1));
    }
    return weight * loss;
}

/* The odds against the background, which rise with its loss. Never negative. */
static double odds_of_object(box_fields fields)
{
    const float background = fields.values[SSD_BACKGROUND_FIELD * fields.step];
    float odds = 0;
    for (int i = SSD_FIRST_CLASS_FIELD; i < fields.count; i++)
        odds += expf(fields.values[i * fields.step] - background);
    return isnan(odds) ? INFINITY : odds;
}

typedef struct {
    const head_shapes *heads;
    const default_boxes *all;
    const float *const *outputs;
    float *const *gradients;
    ptrdiff_t starts[SSD_LEVELS];
} sample_heads;

static box_fields fields_of(const sample_heads *sample, int i)
{
    const int level = sample->all->levels[i];
    const ptrdiff_t offset = sample->starts[level] + sample->all->offsets[i];
    return (box_fields){sample->outputs[level] + offset, sample->gradients[level] + offset,
                        head_cells(sample->heads, level), sample->heads->field_count};
}

static double sample_loss(const sample_heads *sample, const GArray *targets, const int *matches,
                          double weight)
{
    const default_boxes *all = sample->all;
    double loss = 0;
    int matched = 0;
    for (int i = 0; i < all->count; i++) {
        const box_fields fields = fields_of(sample, i);
        all->hardness[i] = all->ranked[i] = matches[i] == BACKGROUND ? odds_of_object(fields) : -1;
        if (matches[i] < 0)
            continue;
        const scored_box *wanted = &g_array_index(targets, target, matches[i]).box;
        const default_box from = {all->x_px[i], all->y_px[i], all->width_px[i], all->height_px[i]};
        loss += place_loss(fields, from, wanted, weight) +
                class_loss(fields, SSD_FIRST_CLASS_FIELD + wanted->class_index, weight);
        matched++;
    }

    /* Mined in each picture by itself, so that ranks need share nothing but a count. */
    int left = MIN(MAX(NEGATIVES_PER_MATCH * matched, MIN_NEGATIVES), all->count);
    const double share = (all->count - left + 0.25) / all->count;
    const double least = fmax(quantile(all->ranked, all->count, share), 0);
    for (int ties = 0; ties <= 1; ties++)
        for (int i = 0; i < all->count && left > 0; i++)
            if (ties ? all->hardness[i] == least : all->hardness[i] > least) {
                loss += class_loss(fields_of(sample, i), SSD_BACKGROUND_FIELD, weight);
                left--;
            }
    return loss;
}

double ssd_loss(const head_shapes *heads, GArray *const *targets, int sample_count,
                const float *const *outputs, float *const *gradients, const rank_group *ranks)
{
    const default_boxes all = lay_out(heads);
    const size_t count = (size_t)all.count;
    int *matches = g_new(int, count *(size_t)sample_count);
    double matched = 0;
    for (int i = 0; i < sample_count; i++) {
        match(&all, targets[i], matches + i * count);
        for (size_t box = 0; box < count; box++)
            matched += matches[i * count + box] >= 0;
    }
    ranks_add(ranks, &matched, 1);

    for (int level = 0; level < SSD_LEVELS; level++)
        memset(gradients[level], 0, sizeof(float) * head_offset(heads, level, sample_count, 0));
    sample_heads sample = {heads, &all, outputs, gradients, {0}};
    double loss = 0;
    for (int i = 0; i < sample_count; i++) {
        for (int level = 0; level < SSD_LEVELS; level++)
            sample.starts[level] = head_offset(heads, level, i, 0);
        loss += sample_loss(&sample, targets[i], matches + i * count, 1 / fmax(matched, 1));
    }
    g_free(matches);
    g_free(all.x_px);
    g_free(all.levels);
    g_free(all.hardness);
    return loss;
}
