#include "evaluate/eval/scoring.h"

#include "run/scratch.h"

#include <math.h>

/* For each part, an array of its elements. */
static GPtrArray *make_buckets(const partition *parts, guint element_size)
{
    GPtrArray *buckets = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < parts->labels->len; i++)
        g_ptr_array_add(buckets, g_array_new(FALSE, FALSE, element_size));
    return buckets;
}

static void add_row(GArray *rows, const char *label, score_row row)
{
    row.label = g_utf8_make_valid(label, -1);
    g_array_append_val(rows, row);
}

static score_row score_recall(const assessment *result, const GArray *boxes)
{
    const int count = (int)boxes->len;
    g_autofree int *pictures = SCRATCH(int, count), *groups = SCRATCH(int, count);
    g_autofree int *hits = SCRATCH(int, count), *trials = SCRATCH(int, count);
    score_row row = {.recall_only = true, .boxes.truths = count};
    for (int i = 0; i < count; i++) {
        const int box = g_array_index(boxes, int, i);
        pictures[i] = result->truth.boxes[box].picture;
        groups[i] = result->truth.groups[pictures[i]];
        hits[i] = boxes_is_found(result->matches, box, result->min_score);
        trials[i] = 1;
        row.boxes.hits += hits[i];
    }
    sampling_units units = units_choose(pictures, groups, count);
    row.boxes.recall = estimate_ratio(hits, trials, &units);
    row.boxes.unit_count = units.count;
    row.boxes.units_are_groups = units.are_groups;
    units_clear(&units);
    return row;
}

static box_figures score_pictures(const assessment *result, const GArray *pictures, int threads,
                                  box_figures *per_class)
{
    enum { PICTURES_PER_THREAD = 200 };
    const box_query query = {(void *)pictures->data, (int)pictures->len, result->min_score,
                             MIN(threads, (int)pictures->len / PICTURES_PER_THREAD)};
    return boxes_score(result->matches, &query, per_class);
}

static void split_boxes(assessment *result, const partition *parts, int threads)
{
    g_autoptr(GPtrArray) buckets = make_buckets(parts, sizeof(int));
    const ground_truth *truth = &result->truth;
    for (int box = 0; parts->of_boxes && box < truth->set->box_count; box++)
        if (parts->part_of[box] >= 0 && !truth->boxes[box].difficult)
            g_array_append_val(buckets->pdata[parts->part_of[box]], box);
    for (guint i = 0; !parts->of_boxes && i < result->pictures->len; i++) {
        const int index = g_array_index(result->pictures, int, i);
        g_array_append_val(buckets->pdata[parts->part_of[index]], index);
    }
    GArray *rows = section_add_split(&result->sections[SECTION_BOXES], parts->name);
    for (guint i = 0; i < buckets->len; i++) {
        const GArray *members = buckets->pdata[i];
        if (members->len)
            add_row(rows, parts->labels->pdata[i],
                    parts->of_boxes
                        ? score_recall(result, members)
                        : (score_row){.boxes = score_pictures(result, members, threads, NULL)});
    }
}

static void set_other_classes_aside(assessment *result)
{
    answer_set *answers = &result->answers;
    const dataset *set = result->truth.set;
    if (!memchr(answers->class_known, false, (size_t)set->class_count))
        return;
    for (true_box *box = result->truth.boxes; box < result->truth.boxes + set->box_count; box++)
        box->difficult = box->difficult || !answers->class_known[box->class_index];
    int kept = 0;
    for (int i = 0; i < answers->found_count; i++)
        if (answers->class_known[answers->found[i].class_index])
            answers->found[kept++] = answers->found[i];
    answers->found_count = kept;
}

static void fill_boxes(assessment *result, const GPtrArray *partitions, int threads)
{
    set_other_classes_aside(result);
    const ground_truth *truth = &result->truth;
    const dataset *set = truth->set;
    result->matches = boxes_match(&(box_set){truth->boxes, result->answers.found, set->box_count,
                                             result->answers.found_count, set->image_count,
                                             set->class_count, truth->groups},
                                  threads);
    g_autofree box_figures *per_class = SCRATCH(box_figures, set->class_count);
    const box_figures overall = score_pictures(result, result->pictures, threads, per_class);
    if (overall.truths == 0)
        return;
    score_section *section = &result->sections[SECTION_BOXES];
    *section = section_create(SECTION_BOXES);
    section->overall.boxes = overall;
    GArray *rows = section_add_split(section, "class");
    for (int i = 0; i < set->class_count; i++)
        if (per_class[i].truths || per_class[i].false_alarms)
            add_row(rows, set->classes[i].name, (score_row){.boxes = per_class[i]});
    for (guint i = 0; i < partitions->len; i++) {
        const partition *parts = partitions->pdata[i];
        if (!g_str_equal(parts->name, "class"))
            split_boxes(result, parts, threads);
    }
    if (overall.unscored)
        notes_remark(&result->notes,
                     "as in COCO, only the best %d detections of a class in a picture are scored; "
                     "%d are left out",
                     BOXES_MAX_FOUND, overall.unscored);
}

static void list_value(const assessment *result, value_list list, int index, int box, double truth,
                       alight_guess guess)
{
    const scored_value value = {truth, guess.value, guess.sigma, index,
                                result->truth.groups[index]};
    if (!isfinite(truth))
        return;
    g_array_append_val(list.values, value);
    g_array_append_val(list.boxes, box);
}

static value_list list_values(const assessment *result, section_kind kind)
{
    const ground_truth *truth = &result->truth;
    const answer_set *answers = &result->answers;
    const value_list list = {g_array_new(FALSE, FALSE, sizeof(scored_value)),
                             g_array_new(FALSE, FALSE, sizeof(int))};
    for (guint i = 0; i < result->pictures->len; i++) {
        const int index = g_array_index(result->pictures, int, i);
        if (kind == SECTION_HEIGHT)
            list_value(result, list, index, -1,
                       fields_number(truth->set->images[index].fields, answers->height_field),
                       answers->heights_m[index]);
        for (int k = truth->first_slope[index];
             kind == SECTION_SLOPE && k < truth->first_slope[index + 1]; k++)
            list_value(result, list, index, truth->slopes[k].box, truth->slopes[k].slope_deg,
                       answers->slopes_deg[k]);
    }
    return list;
}

static score_row score_values(const GArray *values)
{
    return (score_row){.values = values_score((void *)values->data, (int)values->len)};
}

static void split_values(score_section *section, value_list list, const partition *parts)
{
    g_autoptr(GPtrArray) buckets = make_buckets(parts, sizeof(scored_value));
    GArray *rows = NULL;
    for (guint i = 0; i < list.values->len; i++) {
        const scored_value *value = &g_array_index(list.values, scored_value, i);
        const int owner = parts->of_boxes ? g_array_index(list.boxes, int, i) : value->picture;
        if (owner >= 0)
            g_array_append_vals(buckets->pdata[parts->part_of[owner]], value, 1);
    }
    for (guint i = 0; i < buckets->len; i++) {
        const GArray *values = buckets->pdata[i];
        if (values->len == 0)
            continue;
        rows = rows ? rows : section_add_split(section, parts->name);
        add_row(rows, parts->labels->pdata[i], score_values(values));
    }
}

static void fill_values(assessment *result, section_kind kind, const GPtrArray *partitions)
{
    const value_list list = result->lists[kind] = list_values(result, kind);
    if (list.values->len == 0)
        return;
    score_section *section = &result->sections[kind];
    *section = section_create(kind);
    section->overall = score_values(list.values);
    for (guint i = 0; i < partitions->len; i++)
        split_values(section, list, partitions->pdata[i]);
}

bool scoring_fill(assessment *result, const GPtrArray *partitions, int threads)
{
    if (result->answers.has_boxes)
        fill_boxes(result, partitions, threads);
    if (result->answers.has_slopes)
        fill_values(result, SECTION_SLOPE, partitions);
    if (result->answers.has_heights)
        fill_values(result, SECTION_HEIGHT, partitions);
    const score_section *sections = result->sections;
    for (guint i = 0;
         !sections[SECTION_BOXES].layout && !sections[SECTION_SLOPE].layout && i < partitions->len;
         i++) {
        const partition *parts = partitions->pdata[i];
        if (parts->of_boxes)
            notes_remark(&result->notes, "heights are not split by %s, a field of boxes",
                         parts->name);
    }
    return sections[SECTION_BOXES].layout || sections[SECTION_SLOPE].layout ||
           sections[SECTION_HEIGHT].layout;
}
