/* Task-aligned assignment (Feng and others, 2021): an object is taught to the few cells that
 * already fit and believe it best, and a cell's score aims at how well it fits. */
#include "train/tasks/all_loss.h"

enum { CELLS_FOR_OBJECT = 7, MOST_CELLS_AWAY = 4 };

/* The longer sides that each level takes. */
static const float level_sides_px[CELLS_LEVELS][2] = {{0, 80}, {32, 200}, {96, INFINITY}};

cell_map all_map(const all_batch *batch, int output, int sample)
{
    cell_map map = {.stride_px = CELLS_FINEST_STRIDE_PX << output,
                    .channels = CELL_FIRST_CLASS + batch->class_count};
    if (output == CELLS_HAZARDS_OUTPUT)
        map = (cell_map){.stride_px = CELLS_HAZARDS_STRIDE_PX, .channels = ALIGHT_HAZARD_KINDS};
    if (output == CELLS_SCALE_OUTPUT)
        map = (cell_map){.stride_px = CELLS_SCALE_STRIDE_PX, .channels = SCALE_CHANNELS};
    map.columns = batch->width_px / map.stride_px;
    map.rows = batch->height_px / map.stride_px;
    map.cells = (ptrdiff_t)map.columns * map.rows;
    map.first = map.cells * map.channels * sample;
    return map;
}

static void span(double from_px, double to_px, int stride_px, int count, int cells[2])
{
    const double middle = (from_px + to_px) / 2 / stride_px - 0.5;
    const double reach = fmax((to_px - from_px) / 2 / stride_px, 0.75);
    cells[0] = max_int((int)ceil(middle - reach), 0);
    cells[1] = min_int((int)floor(middle + reach) + 1, count);
}

void all_cells_in(const cell_map *map, const scored_box *box, int columns[2], int rows[2])
{
    span(box->x1_px, box->x2_px, map->stride_px, map->columns, columns);
    span(box->y1_px, box->y2_px, map->stride_px, map->rows, rows);
}

/* Leaves the cell's merit in `quality`. Nearness to the middle decides while nothing is learned. */
static void judge(const cell_map *map, const float *level, cell_match *match)
{
    const float *cell = level + map->first + (ptrdiff_t)match->row * map->columns + match->column;
    const scored_box *wanted = &match->object->box;
    const float stride = (float)map->stride_px;
    const float x_px = ((float)match->column + 0.5F) * stride;
    const float y_px = ((float)match->row + 0.5F) * stride;
    const scored_box found = {.x1_px = x_px - cell[CELL_LEFT * map->cells] * stride,
                              .y1_px = y_px - cell[CELL_TOP * map->cells] * stride,
                              .x2_px = x_px + cell[CELL_RIGHT * map->cells] * stride,
                              .y2_px = y_px + cell[CELL_BOTTOM * map->cells] * stride};
    const double logit = cell[(CELL_FIRST_CLASS + wanted->class_index) * map->cells];
    const double across =
        (x_px - (wanted->x1_px + wanted->x2_px) / 2) / (wanted->x2_px - wanted->x1_px + stride);
    const double down =
        (y_px - (wanted->y1_px + wanted->y2_px) / 2) / (wanted->y2_px - wanted->y1_px + stride);
    match->iou = scored_box_iou(&found, wanted);
    match->quality = pow(1 / (1 + exp(-logit)) + 1e-4, 0.25) * pow(match->iou + 0.1, 3) *
                     exp(-2 * (square(across) + square(down)));
}

/* Keeps the list best first. */
static void offer(cell_match best[CELLS_FOR_OBJECT], const cell_match *match)
{
    int place = CELLS_FOR_OBJECT;
    for (; place > 0 && best[place - 1].quality < match->quality; place--)
        if (place < CELLS_FOR_OBJECT)
            best[place] = best[place - 1];
    if (place < CELLS_FOR_OBJECT)
        best[place] = *match;
}

static void add_best_cells(const all_batch *batch, const float *const *outputs, int sample,
                           const target *object, GArray *matches)
{
    const scored_box *box = &object->box;
    const float longer_px = max_float(box->x2_px - box->x1_px, box->y2_px - box->y1_px);
    cell_match best[CELLS_FOR_OBJECT] = {0};
    for (int level = 0; level < CELLS_LEVELS; level++) {
        if (longer_px < level_sides_px[level][0] || longer_px >= level_sides_px[level][1])
            continue;
        const cell_map map = all_map(batch, level, sample);
        const float reach_px = (float)(2 * MOST_CELLS_AWAY * map.stride_px);
        const scored_box middle = box_around(
            (box->x1_px + box->x2_px) / 2, (box->y1_px + box->y2_px) / 2, reach_px, reach_px, 0, 0);
        const scored_box core = scored_box_within(*box, &middle);
        int columns[2], rows[2];
        all_cells_in(&map, &core, columns, rows);
        cell_match match = {.object = object, .sample = sample, .level = level};
        for (match.row = rows[0]; match.row < rows[1]; match.row++)
            for (match.column = columns[0]; match.column < columns[1]; match.column++) {
                judge(&map, outputs[level], &match);
                offer(best, &match);
            }
    }
    /* An object that no cell fits yet must still be taught. */
    const double top = (0.25 + 0.75 * best[0].iou) / best[0].quality;
    for (int i = 0; i < CELLS_FOR_OBJECT && best[i].object; i++) {
        best[i].quality *= top;
        g_array_append_val(matches, best[i]);
    }
}

static int by_place(const cell_match *a, const cell_match *b)
{
    const int steps[] = {a->sample - b->sample, a->level - b->level, a->row - b->row};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i])
            return steps[i];
    return a->column - b->column;
}

static int by_place_then_fit(const void *first, const void *second)
{
    const cell_match *a = first, *b = second;
    const int place = by_place(a, b);
    return place ? place : (a->iou < b->iou) - (a->iou > b->iou);
}

GArray *all_assign(const all_batch *batch, const float *const *outputs)
{
    GArray *matches = g_array_new(FALSE, FALSE, sizeof(cell_match));
    for (int sample = 0; sample < batch->sample_count; sample++) {
        const GArray *targets = batch->slots[sample].targets;
        for (guint i = 0; i < targets->len; i++)
            if (g_array_index(targets, target, i).role == TARGET_OBJECT)
                add_best_cells(batch, outputs, sample, &g_array_index(targets, target, i), matches);
    }
    /* A cell that two objects claim goes to the one that it fits better. */
    g_array_sort(matches, by_place_then_fit);
    cell_match *items = (void *)matches->data;
    guint kept = 0;
    for (guint i = 0; i < matches->len; i++)
        if (!kept || by_place(&items[kept - 1], &items[i]))
            items[kept++] = items[i];
    return g_array_set_size(matches, kept);
}
