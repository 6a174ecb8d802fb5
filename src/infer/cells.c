#include "infer/cells.h"

#include "base/status.h"
#include "base/vec.h"
#include "infer/forms.h"

#include <alight/model.h>
#include <stdlib.h>

/* A cell counts towards an object if it overlaps it by this much, and has this share of its score.
 * So the threshold decides which objects are given, and not where they are. */
static const float same_object_iou = 0.5F, least_share_of_score = 0.5F;

static bool has_shape(const network_result *result, int output, int64_t channels, int stride_px)
{
    const tensor *map = &result->outputs[output];
    return map->rank == 4 && map->dims[1] == channels &&
           map->dims[2] * stride_px == result->input_height_px &&
           map->dims[3] * stride_px == result->input_width_px;
}

static layout_fit fit(const network_result *result, int *class_count)
{
    if (result->output_count != CELLS_OUTPUTS)
        return FITS_NOT;
    const int64_t channels = result->outputs[0].dims[1];
    for (int level = 0; level < CELLS_LEVELS; level++)
        if (!has_shape(result, level, channels, CELLS_FINEST_STRIDE_PX << level))
            return FITS_NOT;
    if (channels <= CELL_FIRST_CLASS || channels > MAX_CLASSES ||
        !has_shape(result, CELLS_HAZARDS_OUTPUT, ALIGHT_HAZARD_KINDS, CELLS_HAZARDS_STRIDE_PX) ||
        !has_shape(result, CELLS_SCALE_OUTPUT, SCALE_CHANNELS, CELLS_SCALE_STRIDE_PX))
        return FITS_NOT;
    *class_count = (int)channels - CELL_FIRST_CLASS;
    return FITS_ALONE;
}

/* False if the cell's numbers are no object. */
static bool read_cell(const tensor *map, int level, int cell, int class_index, cell_find *find)
{
    const ptrdiff_t cells = map->dims[2] * map->dims[3];
    const int column = cell % (int)map->dims[3], row = cell / (int)map->dims[3];
    const float stride_px = (float)(CELLS_FINEST_STRIDE_PX << level);
    const float x_px = ((float)column + 0.5F) * stride_px, y_px = ((float)row + 0.5F) * stride_px;
    float field[CELL_FIRST_CLASS];
    for (int i = 0; i < CELL_FIRST_CLASS; i++) {
        field[i] = map->values[i * cells + cell];
        if (!(fabsf(field[i]) < 1e4F))
            return false;
    }
    *find = (cell_find){
        .box = {x_px - field[CELL_LEFT] * stride_px, y_px - field[CELL_TOP] * stride_px,
                x_px + field[CELL_RIGHT] * stride_px, y_px + field[CELL_BOTTOM] * stride_px,
                probability_of(map->values[(CELL_FIRST_CLASS + class_index) * cells + cell]),
                class_index},
        .centre_x_px = x_px + field[CELL_CENTRE_X] * stride_px,
        .centre_y_px = y_px + field[CELL_CENTRE_Y] * stride_px,
        .slope_deg = field[CELL_SLOPE] * CELL_SLOPE_UNIT_DEG,
        .slope_sigma_deg = expf(min_float(field[CELL_SLOPE_LOG_SIGMA], 1)) * CELL_SLOPE_UNIT_DEG};
    return find->box.x2_px > find->box.x1_px && find->box.y2_px > find->box.y1_px;
}

/* Nearly all cells are background, and are passed over a vector at a time. */
ALIGHT_VECTORISED static int next_at_least(const float *values, int at, int count, float least)
{
    enum { GROUP = 32 };
    if (at < count && values[at] >= least)
        return at;
    for (; at + GROUP <= count; at += GROUP) {
        int found = 0;
        for (int i = 0; i < GROUP; i++)
            found |= values[at + i] >= least;
        if (found)
            break;
    }
    while (at < count && !(values[at] >= least))
        at++;
    return at;
}

typedef void cell_visitor(void *context, const cell_find *cell);

static void visit_class(const network_result *result, int class_index, float min_score,
                        cell_visitor *visit, void *context)
{
    const float least = logf(min_score / (1 - min_score)) - 1e-3F;
    for (int level = 0; level < CELLS_LEVELS; level++) {
        const tensor *map = &result->outputs[level];
        const int count = (int)(map->dims[2] * map->dims[3]);
        const float *logits = map->values + (ptrdiff_t)(CELL_FIRST_CLASS + class_index) * count;
        cell_find find;
        for (int cell = 0; (cell = next_at_least(logits, cell, count, least)) < count; cell++)
            if (read_cell(map, level, cell, class_index, &find) && find.box.score >= min_score)
                visit(context, &find);
    }
}

static void visit_cells(const network_result *result, float min_score, cell_visitor *visit,
                        void *context)
{
    for (int i = 0; i < result->outputs[0].dims[1] - CELL_FIRST_CLASS; i++)
        visit_class(result, i, min_score, visit, context);
}

static void add_box(void *boxes, const cell_find *cell)
{
    box_list_add(boxes, cell->box);
}

static bool decode(const network_result *result, float min_score, box_list *boxes)
{
    visit_cells(result, min_score, add_box, boxes);
    return true;
}

const detector_layout layout_alight = {
    .names = {"alight"},
    .steps = {.fit = FIT_CORNER,
              .style = {.filter = RESIZE_SMOOTH, .divisor = {255, 255, 255}, .pad_level = 114}},
    .side_px = 640,
    .default_score = 0.3F,
    .nms_iou = 0.5F,
    .max_objects = 300,
    .fit = fit,
    .decode = decode};

/* In a sum, the score is the total weight, and the deviation is the slopes' second moment. */
static void add_to_sum(cell_find *sum, const cell_find *cell, float weight)
{
    sum->box.x1_px += weight * cell->box.x1_px;
    sum->box.y1_px += weight * cell->box.y1_px;
    sum->box.x2_px += weight * cell->box.x2_px;
    sum->box.y2_px += weight * cell->box.y2_px;
    sum->box.score += weight;
    sum->centre_x_px += weight * cell->centre_x_px;
    sum->centre_y_px += weight * cell->centre_y_px;
    sum->slope_deg += weight * cell->slope_deg;
    sum->slope_sigma_deg += weight * (cell->slope_sigma_deg * cell->slope_sigma_deg +
                                      cell->slope_deg * cell->slope_deg);
}

/* Neighbouring cells err alike, so their number does not narrow the deviation; their disagreement
 * widens it. */
static cell_find mean_of(const cell_find *sum, float score, int class_index)
{
    const float total = sum->box.score, slope_deg = sum->slope_deg / total;
    return (cell_find){
        {sum->box.x1_px / total, sum->box.y1_px / total, sum->box.x2_px / total,
         sum->box.y2_px / total, score, class_index},
        sum->centre_x_px / total,
        sum->centre_y_px / total,
        clamp_float(slope_deg, 0, 90),
        sqrtf(max_float(sum->slope_sigma_deg / total - slope_deg * slope_deg, 1e-2F))};
}

static void add_to_nearest(void *context, const cell_find *cell)
{
    const find_list *finds = context;
    const scored_box *leaders = finds->boxes.items;
    int nearest = -1;
    float most = same_object_iou;
    for (int i = 0; i < finds->count; i++) {
        if (leaders[i].class_index != cell->box.class_index)
            continue;
        const float iou = scored_box_iou(&leaders[i], &cell->box);
        if (iou > most) {
            most = iou;
            nearest = i;
        }
    }
    if (nearest >= 0 && cell->box.score >= least_share_of_score * leaders[nearest].score)
        add_to_sum(&finds->items[nearest], cell, cell->box.score);
}

alight_status cells_find(const network_result *result, box_limits limits, find_list *finds,
                         alight_error *error)
{
    finds->count = 0;
    const alight_status status = layout_boxes(&layout_alight, result, limits, &finds->boxes, error);
    const int count = finds->boxes.count;
    if (status != ALIGHT_OK || count == 0)
        return status;
    const scored_box *leaders = finds->boxes.items;
    for (int i = 0; i < count; i++)
        if (!find_list_add(finds, (cell_find){0}))
            return alight_fail(error, ALIGHT_NO_MEMORY, "out of memory");
    visit_cells(result, least_share_of_score * leaders[count - 1].score, add_to_nearest, finds);
    finds->count = 0;
    for (int i = 0; i < count; i++)
        if (finds->items[i].box.score > 0)
            finds->items[finds->count++] =
                mean_of(&finds->items[i], leaders[i].score, leaders[i].class_index);
    return ALIGHT_OK;
}

typedef struct {
    scored_box wanted;
    cell_find sum;
} box_query;

static void add_if_alike(void *context, const cell_find *cell)
{
    box_query *query = context;
    const float iou = scored_box_iou(&query->wanted, &cell->box);
    if (iou > 0.3F)
        add_to_sum(&query->sum, cell, cell->box.score * (float)square(square(iou)));
}

bool cells_at_box(const network_result *result, scored_box box, cell_find *find)
{
    box_query query = {.wanted = box};
    visit_class(result, box.class_index, 0.01F, add_if_alike, &query);
    if (query.sum.box.score > 0)
        *find = mean_of(&query.sum, query.sum.box.score, box.class_index);
    return query.sum.box.score > 0;
}

bool find_list_add(find_list *list, cell_find find)
{
    if (list->count == list->capacity) {
        const int capacity = max_int(2 * list->capacity, 1024);
        cell_find *items = realloc(list->items, sizeof *items * capacity);
        if (!items)
            return false;
        list->items = items;
        list->capacity = capacity;
    }
    list->items[list->count++] = find;
    return true;
}

bool find_list_reserve(find_list *list)
{
    box_list_add(&list->boxes, (scored_box){0});
    const bool added = !list->boxes.out_of_memory && find_list_add(list, (cell_find){0});
    list->count = list->boxes.count = 0;
    return added;
}

void find_list_clear(find_list *list)
{
    free(list->items);
    box_list_clear(&list->boxes);
    *list = (find_list){0};
}
