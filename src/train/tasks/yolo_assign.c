#include "train/tasks/yolo_assign.h"

#include "run/scratch.h"

enum { BEST_OVERLAPS = 10, UNCLAIMED = -1, CONTESTED = -2 };

static const double max_size_ratio = 4, overlap_cost = 3;

static int stride_px(int level)
{
    return 8 << level;
}

yolo_heads yolo_shapes(int width_px, int height_px, int class_count, const float (*anchors_px)[2])
{
    yolo_heads heads = {{.level_count = YOLO_LEVELS,
                         .field_count = YOLO_FIRST_CLASS_FIELD + class_count,
                         .boxes_per_cell = YOLO_ANCHORS,
                         .input_width_px = width_px,
                         .input_height_px = height_px},
                        anchors_px};
    for (int level = 0; level < YOLO_LEVELS; level++) {
        heads.shapes.columns[level] = width_px / stride_px(level);
        heads.shapes.rows[level] = height_px / stride_px(level);
    }
    return heads;
}

centred_box yolo_predicted_px(const yolo_heads *heads, const float *const *outputs,
                              const yolo_place *place, centred_box *derivatives)
{
    const float *fields = outputs[place->level] + place->offset;
    const float *anchor_px = heads->anchors_px[place->level * YOLO_ANCHORS + place->anchor];
    const ptrdiff_t step = head_cells(&heads->shapes, place->level);
    const int cell[2] = {place->column, place->row}, cell_px = stride_px(place->level);
    centred_box box;
    for (int axis = 0; axis < 2; axis++) {
        const double shift = logistic(fields[axis * step]);
        const double growth = logistic(fields[(2 + axis) * step]);
        box.centre[axis] = (2 * shift - 0.5 + cell[axis]) * cell_px;
        box.size[axis] = 4 * growth * growth * anchor_px[axis];
        if (derivatives) {
            derivatives->centre[axis] = 2 * shift * (1 - shift) * cell_px;
            derivatives->size[axis] = 2 * box.size[axis] * (1 - growth);
        }
    }
    return box;
}

static centred_box centred(const scored_box *box)
{
    return (centred_box){
        {((double)box->x1_px + box->x2_px) / 2, ((double)box->y1_px + box->y2_px) / 2},
        {(double)box->x2_px - box->x1_px, (double)box->y2_px - box->y1_px}};
}

static void add_place(const head_shapes *shapes, int sample, yolo_place place, GArray *places)
{
    if (place.column < 0 || place.column >= shapes->columns[place.level] || place.row < 0 ||
        place.row >= shapes->rows[place.level])
        return;
    place.offset = head_offset(shapes, place.level, sample, place.anchor) +
                   (ptrdiff_t)place.row * shapes->columns[place.level] + place.column;
    g_array_append_val(places, place);
}

static void add_candidates(const yolo_heads *heads, int sample, const centred_box *box,
                           GArray *places)
{
    for (int i = 0; i < YOLO_LEVELS * YOLO_ANCHORS; i++) {
        const double across = box->size[0] / heads->anchors_px[i][0];
        const double down = box->size[1] / heads->anchors_px[i][1];
        if (fmax(fmax(across, 1 / across), fmax(down, 1 / down)) >= max_size_ratio)
            continue;
        const int level = i / YOLO_ANCHORS;
        const double x = box->centre[0] / stride_px(level), y = box->centre[1] / stride_px(level);
        const yolo_place own = {level, i % YOLO_ANCHORS, (int)x, (int)y, 0};
        yolo_place beside = own, above = own;
        beside.column += x - own.column < 0.5 ? -1 : 1;
        above.row += y - own.row < 0.5 ? -1 : 1;
        add_place(&heads->shapes, sample, own, places);
        add_place(&heads->shapes, sample, beside, places);
        add_place(&heads->shapes, sample, above, places);
    }
}

static void add_covered(const head_shapes *shapes, int sample, const scored_box *box,
                        GArray *places)
{
    for (int i = 0; i < YOLO_LEVELS * YOLO_ANCHORS; i++) {
        const int level = i / YOLO_ANCHORS, cell_px = stride_px(level);
        for (int row = (int)box->y1_px / cell_px; (float)(row * cell_px) < box->y2_px; row++)
            for (int column = (int)box->x1_px / cell_px; (float)(column * cell_px) < box->x2_px;
                 column++)
                add_place(shapes, sample, (yolo_place){level, i % YOLO_ANCHORS, column, row, 0},
                          places);
    }
}

typedef struct {
    yolo_place place;
    centred_box found_px;
    double absent_cost; /* of its classes, were it none of them */
    double least_cost;
    int cheapest, claimed_by; /* targets */
} candidate;

/* How likely a place holds it that it shows this class. */
static double belief(const yolo_heads *heads, const float *const *outputs, const yolo_place *place,
                     int class_index)
{
    const float *fields = outputs[place->level] + place->offset;
    const ptrdiff_t step = head_cells(&heads->shapes, place->level);
    const double both = logistic(fields[YOLO_OBJECT_FIELD * step]) *
                        logistic(fields[(YOLO_FIRST_CLASS_FIELD + class_index) * step]);
    return CLAMP(sqrt(both), 1e-12, 1 - 1e-12);
}

/* Keeps the least values so far, in rising order, with their candidates. */
typedef struct {
    double values[BEST_OVERLAPS];
    int indices[BEST_OVERLAPS], count;
} shortlist;

static void shortlist_offer(shortlist *list, double value, int index)
{
    if (list->count == BEST_OVERLAPS && !(value < list->values[BEST_OVERLAPS - 1]))
        return;
    list->count = MIN(list->count + 1, BEST_OVERLAPS);
    int at = list->count - 1;
    for (; at > 0 && value < list->values[at - 1]; at--) {
        list->values[at] = list->values[at - 1];
        list->indices[at] = list->indices[at - 1];
    }
    list->values[at] = value;
    list->indices[at] = index;
}

static void claim(const yolo_heads *heads, const float *const *outputs, const scored_box *box,
                  int object, candidate *candidates, int count)
{
    const centred_box wanted_px = centred(box);
    shortlist closest = {0}, cheapest = {0};
    for (int i = 0; i < count; i++) {
        candidate *each = &candidates[i];
        const double overlap = centred_iou(&each->found_px, &wanted_px);
        const double right = belief(heads, outputs, &each->place, box->class_index);
        const double cost =
            each->absent_cost - log(right / (1 - right)) - overlap_cost * log(overlap + 1e-8);
        shortlist_offer(&closest, -overlap, i);
        shortlist_offer(&cheapest, cost, i);
        if (each->cheapest == UNCLAIMED || cost < each->least_cost) {
            each->least_cost = cost;
            each->cheapest = object;
        }
    }
    double wanted = 0;
    for (int i = 0; i < closest.count; i++)
        wanted -= closest.values[i];
    for (int i = 0; i < cheapest.count && (i == 0 || i + 1 <= wanted); i++) {
        int *claimed_by = &candidates[cheapest.indices[i]].claimed_by;
        *claimed_by = *claimed_by == UNCLAIMED ? object : CONTESTED;
    }
}

static void assign_sample(const yolo_heads *heads, const float *const *outputs, int sample,
                          const GArray *targets, yolo_assignment *assignment)
{
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(yolo_place));
    for (guint t = 0; t < targets->len; t++) {
        const target *each = &g_array_index(targets, target, t);
        const centred_box box = centred(&each->box);
        if (each->role == TARGET_CROWD)
            add_covered(&heads->shapes, sample, &each->box, assignment->left_out);
        else
            add_candidates(heads, sample, &box,
                           each->role == TARGET_OBJECT ? places : assignment->left_out);
    }
    const int count = (int)places->len;
    g_autofree candidate *candidates = SCRATCH(candidate, count);
    for (int i = 0; i < count; i++) {
        candidate *each = &candidates[i];
        each->place = g_array_index(places, yolo_place, i);
        each->found_px = yolo_predicted_px(heads, outputs, &each->place, NULL);
        each->cheapest = each->claimed_by = UNCLAIMED;
        for (int c = 0; c < heads->shapes.field_count - YOLO_FIRST_CLASS_FIELD; c++)
            each->absent_cost -= log1p(-belief(heads, outputs, &each->place, c));
    }
    for (int t = 0; t < (int)targets->len; t++)
        if (g_array_index(targets, target, t).role == TARGET_OBJECT)
            claim(heads, outputs, &g_array_index(targets, target, t).box, t, candidates, count);

    for (int i = 0; i < count; i++) {
        const candidate *each = &candidates[i];
        if (each->claimed_by == UNCLAIMED)
            continue;
        const int object = each->claimed_by == CONTESTED ? each->cheapest : each->claimed_by;
        const scored_box *box = &g_array_index(targets, target, object).box;
        yolo_match match = {each->place, centred(box), box->class_index, 0, 0};
        const box_agreement agreement = complete_iou(&each->found_px, &match.wanted_px, NAN);
        match.objectness = fmax(agreement.complete, 0);
        match.shape_weight = agreement.shape_weight;
        g_array_append_val(assignment->matches, match);
    }
}

yolo_assignment yolo_assign(const yolo_heads *heads, GArray *const *targets, int sample_count,
                            const float *const *outputs)
{
    yolo_assignment assignment = {sample_count, g_array_new(FALSE, FALSE, sizeof(yolo_match)),
                                  g_array_new(FALSE, FALSE, sizeof(yolo_place))};
    for (int sample = 0; sample < sample_count; sample++)
        assign_sample(heads, outputs, sample, targets[sample], &assignment);
    return assignment;
}

void yolo_assignment_clear(yolo_assignment *assignment)
{
    g_array_unref(assignment->matches);
    g_array_unref(assignment->left_out);
}
