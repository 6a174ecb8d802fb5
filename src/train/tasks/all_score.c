/* Scores the middle of each picture, in the input's pixels. */
#include "train/tasks/all_loss.h"

#include "base/statistics.h"
#include "evaluate/boxes.h"
#include "evaluate/values.h"
#include "infer/ground_scale.h"
#include "perceive/rules.h"
#include "run/scratch.h"

/* The deviation that is added for real photos puts this share of them within two. */
static const double covered_share = 0.95;
enum { FEWEST_REAL_SCALES = 10, FEWEST_WATER_CELLS = 1000 };

static const picture_facts *facts_of(const train_task *task, const task_slot *slot)
{
    return &((const all_task *)task->own)->facts[slot->sample->image];
}

/* That of the best find that hits it. */
static void tally_slope(all_task *own, const target *truth, const find_list *finds)
{
    scored_value slope = {truth->slope_deg, NAN, NAN, own->boxes.picture_count, 0};
    for (const cell_find *each = finds->items;
         isnan(slope.value) && each < finds->items + finds->count; each++)
        if (each->box.class_index == truth->box.class_index &&
            scored_box_iou(&each->box, &truth->box) >= 0.5F) {
            slope.value = each->slope_deg;
            slope.sigma = each->slope_sigma_deg;
        }
    g_array_append_val(own->slopes, slope);
}

/* A veto needs no exact box. */
static void tally_person(all_task *own, bool real, const target *truth, const find_list *finds)
{
    const float least_iou = 0.3F;
    const scored_box *box = &truth->box;
    double score = 0;
    for (const cell_find *each = finds->items; each < finds->items + finds->count; each++)
        if (each->box.class_index == box->class_index &&
            scored_box_iou(&each->box, box) >= least_iou)
            score = fmax(score, each->box.score);
    if (max_float(box->x2_px - box->x1_px, box->y2_px - box->y1_px) < PERSON_LEAST_PX)
        return;
    g_array_append_val(own->any.people, score);
    if (real)
        g_array_append_val(own->real.people, score);
}

static void tally_objects(train_task *task, const task_slot *slot, const find_list *finds)
{
    all_task *own = task->own;
    const bool *complete = facts_of(task, slot)->complete;
    const int index = own->boxes.picture_count;
    for (guint i = 0; i < slot->targets->len; i++) {
        const target *each = &g_array_index(slot->targets, target, i);
        const true_box truth = {.box = box_from_corners(&each->box),
                                .picture = index,
                                .class_index = each->box.class_index,
                                .area_px2 = NAN,
                                .crowd = each->role == TARGET_CROWD,
                                .difficult = each->role == TARGET_DOUBTFUL};
        if (complete[truth.class_index])
            g_array_append_val(own->boxes.truths, truth);
        if (each->role == TARGET_OBJECT && !isnan(each->slope_deg))
            tally_slope(own, each, finds);
        if (each->role == TARGET_OBJECT &&
            alight_class_is_person(task_class_names(task)[truth.class_index]))
            tally_person(own, task->pictures[slot->sample->image].is_new_and_real, each, finds);
    }
    const scored_box input = {.x2_px = (float)task->width_px, .y2_px = (float)task->height_px};
    for (int i = 0; i < finds->count; i++) {
        const scored_box box = scored_box_within(finds->items[i].box, &input);
        const found_box found = {box_from_corners(&box), index, box.class_index, box.score};
        if (complete[box.class_index] && scored_box_area(&box) > 0)
            g_array_append_val(own->boxes.found, found);
    }
    own->boxes.picture_count++;
}

/* A cell holds a hazard if its value is over `half`. */
static void tally_hazards(train_task *task, const task_slot *slot, const float *values, int columns,
                          int rows, float half)
{
    enum { ACROSS = HAZARD_CELLS_ACROSS };
    all_task *own = task->own;
    const bool real = task->pictures[slot->sample->image].is_new_and_real;
    const int ground_columns = task->width_px / CELLS_SCALE_STRIDE_PX;
    for (int row = 0; row < min_int(rows, task->height_px / CELLS_HAZARDS_STRIDE_PX); row++)
        for (int column = 0; column < min_int(columns, ground_columns * ACROSS); column++) {
            const float *shares = g_array_index(slot->ground, ground_cell,
                                                row / ACROSS * ground_columns + column / ACROSS)
                                      .hazards[row % ACROSS][column % ACROSS];
            for (int kind = 0; !isnan(shares[0]) && kind < ALIGHT_HAZARD_KINDS; kind++) {
                const bool found = values[(kind * rows + row) * columns + column] > half;
                own->hazards_shared += found && shares[kind] >= 0.5F;
                own->hazards_joint += found || shares[kind] >= 0.5F;
                const bool is_water = kind == ALIGHT_HAZARD_WATER && shares[kind] >= 0.5F;
                own->any.water_cells += is_water;
                own->any.water_found += is_water && found;
                own->real.water_cells += real && is_water;
                own->real.water_found += real && is_water && found;
            }
        }
}

static void tally_scale(train_task *task, const task_slot *slot, double log_m_per_px, double sigma)
{
    const double least_pitch_deg = 70;
    double sum = 0, count = 0;
    for (guint i = 0; i < slot->ground->len; i++) {
        const float log_size = g_array_index(slot->ground, ground_cell, i).log_size;
        sum += isnan(log_size) ? 0 : log_size - SCALE_LOG_OFFSET;
        count += !isnan(log_size);
    }
    const scale_answer answer = {fabs(log_m_per_px - sum / count), sigma,
                                 task_is_rendered(task, slot->sample->image)};
    if (facts_of(task, slot)->pitch_deg >= least_pitch_deg && !isnan(answer.error))
        g_array_append_val(((all_task *)task->own)->scales, answer);
}

void all_tally(train_task *task, const task_batch *batch, const float *const *outputs)
{
    const all_batch shapes = {task->width_px, task->height_px,
                              .class_count = all_class_count(task)};
    const box_limits limits = {(float)TASK_MIN_SCORE, layout_alight.nms_iou,
                               layout_alight.max_objects};
    find_list finds = {0};
    for (int sample = 0; sample < batch->size; sample++) {
        const task_slot *slot = &batch->labels->slots[sample];
        tensor maps[CELLS_OUTPUTS];
        for (int i = 0; i < CELLS_OUTPUTS; i++) {
            const cell_map map = all_map(&shapes, i, sample);
            maps[i] = (tensor){outputs[i] + map.first, 4, {1, map.channels, map.rows, map.columns}};
        }
        const network_result result = {maps, CELLS_OUTPUTS, task->width_px, task->height_px, NULL,
                                       0};
        if (cells_find(&result, limits, &finds, NULL))
            finds.count = 0;
        tally_objects(task, slot, &finds);
        const cell_map hazards = all_map(&shapes, CELLS_HAZARDS_OUTPUT, sample);
        tally_hazards(task, slot, maps[CELLS_HAZARDS_OUTPUT].values, hazards.columns, hazards.rows,
                      0);
        const pixel_rect *to = &slot->sample->plain.place.to;
        const pooled_scale scale = ground_scale_pool(
            &maps[CELLS_SCALE_OUTPUT], (alight_box){0, 0, to->width_px, to->height_px}, NULL, NULL);
        tally_scale(task, slot, scale.log_m_per_px, scale.sigma);
    }
    find_list_clear(&finds);
}

alight_status all_tally_model(train_task *task, alight_model *model, const alight_image *decoded,
                              const task_sample *samples, G_GNUC_UNUSED int count,
                              alight_error *error)
{
    const placement *place = &samples->plain.place;
    alight_look look = alight_look_defaults();
    look.region = place->from;
    look.zoom = place->scale_x;
    look.find_large = false;
    alight_view view;
    const alight_status status = alight_model_look(model, decoded, &look, &view, error);
    if (status != ALIGHT_OK)
        return status;
    find_list finds = {0};
    for (int i = 0; i < view.object_count; i++) {
        cell_find find = {.box = corners_from_box(placement_to_input(place, view.objects[i].box)),
                          .slope_deg = (float)view.details[i].slope_deg.value,
                          .slope_sigma_deg = (float)view.details[i].slope_deg.sigma};
        find.box.score = (float)view.objects[i].score;
        find.box.class_index = view.objects[i].class_index;
        if (!find_list_add(&finds, find))
            g_error("out of memory");
    }
    task_slot slot = {.sample = samples, .targets = g_array_new(FALSE, FALSE, sizeof(target))};
    all_label(task, &slot);
    tally_objects(task, &slot, &finds);
    tally_hazards(task, &slot, view.hazards.shares, view.hazards.columns, view.hazards.rows, 0.5F);
    tally_scale(task, &slot, log(view.ground_m_per_px.value / view.zoom),
                view.ground_m_per_px.sigma / view.ground_m_per_px.value);
    g_array_unref(slot.targets);
    g_array_unref(slot.ground);
    find_list_clear(&finds);
    return ALIGHT_OK;
}

/* The median error of the real or the simulated pictures' logs, or NAN. *lacking is the deviation
 * that theirs lack. */
static double scale_error(const GArray *scales, bool simulated, int fewest, double *lacking)
{
    g_autofree double *errors = SCRATCH(double, scales->len),
                      *variances = SCRATCH(double, scales->len);
    int count = 0;
    for (guint i = 0; i < scales->len; i++) {
        const scale_answer *each = &g_array_index(scales, scale_answer, i);
        errors[count] = each->error;
        variances[count] = square(each->error / 2) - square(each->sigma);
        count += each->simulated == simulated;
    }
    if (count < fewest)
        return NAN;
    *lacking = sqrt(fmax(quantile(variances, count, covered_share), 1e-4));
    return quantile(errors, count, 0.5);
}

static double share_found(const GArray *people, double threshold)
{
    double found = 0;
    for (guint i = 0; i < people->len; i++)
        found += g_array_index(people, double, i) >= threshold;
    return people->len >= FEWEST_PEOPLE ? found / people->len : NAN;
}

/* Empties the tally. */
static void score_clearing(clearing_tally *tally, const char *of_people, const char *of_water,
                           task_score *score)
{
    score_add(score, of_people, share_found(tally->people, score_figure(score, "threshold")));
    score_add(score, of_water,
              tally->water_cells >= FEWEST_WATER_CELLS ? tally->water_found / tally->water_cells
                                                       : NAN);
    *tally = (clearing_tally){.people = g_array_set_size(tally->people, 0)};
}

/* The hundredth at which enough people are found to clear a site, with some to spare. */
static double searching_threshold(GArray *people)
{
    const double missed_share = 0.9 * (1 - ALIGHT_LEAST_PEOPLE_FOUND);
    if (people->len < FEWEST_PEOPLE)
        return NAN;
    return floor(100 * quantile((double *)people->data, (int)people->len, missed_share)) / 100;
}

task_score all_score(train_task *task)
{
    all_task *own = task->own;
    const task_score boxes = detect_score_toward(task, searching_threshold(own->any.people));
    const value_figures slopes = values_score((void *)own->slopes->data, (int)own->slopes->len);
    task_score score = {.sigma = NAN};
    const double simulated_error = scale_error(own->scales, true, 1, &score.sigma);
    const double real_error = scale_error(
        own->scales, false, isnan(simulated_error) ? 1 : FEWEST_REAL_SCALES, &score.sigma);
    const struct {
        const char *name;
        double value, merit, weight;
    } parts[] = {{"slope_within_5_deg", slopes.within[0].value, slopes.within[0].value, 1},
                 {"hazard_iou", own->hazards_shared / own->hazards_joint,
                  own->hazards_shared / own->hazards_joint, 1},
                 {"simulated_scale_error", simulated_error, exp(-simulated_error), 0.5},
                 {"scale_error", real_error, exp(-real_error), 0.5}};
    double weights = 4, sum = weights * boxes.figures[0].value;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (!isnan(parts[i].value)) {
            sum += parts[i].weight * parts[i].merit;
            weights += parts[i].weight;
        }
    score_add(&score, "overall", sum / weights);
    for (int i = 0; i < boxes.count; i++)
        score_add(&score, boxes.figures[i].name, boxes.figures[i].value);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        score_add(&score, parts[i].name, parts[i].value);
    score_clearing(&own->any, FIGURE_PEOPLE_FOUND, FIGURE_WATER_FOUND, &score);
    score_clearing(&own->real, FIGURE_REAL_PEOPLE_FOUND, FIGURE_REAL_WATER_FOUND, &score);
    g_array_set_size(own->slopes, 0);
    g_array_set_size(own->scales, 0);
    own->hazards_shared = own->hazards_joint = 0;
    return score;
}
