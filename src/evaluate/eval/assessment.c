#include "evaluate/eval/assessment.h"

#include "evaluate/eval/inference.h"
#include "evaluate/eval/predictions.h"
#include "evaluate/eval/scoring.h"

#include <math.h>

/* A model is scored on what it was not trained on, and a file on the splits that it speaks of. */
static unsigned usual_splits(const assessment *result, bool of_model)
{
    const dataset *set = result->truth.set;
    const unsigned present = truth_splits(&result->truth);
    unsigned splits = of_model ? present & 1U << SPLIT_TEST : 0;
    splits = of_model && !splits ? present & 1U << SPLIT_VAL : splits;
    for (int i = 0; !of_model && i < set->image_count; i++)
        splits |= (unsigned)result->answers.mentioned[i] << set->images[i].split;
    return splits ? splits : present;
}

static alight_status choose_pictures(const assessment_request *request, assessment *result,
                                     alight_error *error)
{
    result->splits = request->splits ? request->splits & truth_splits(&result->truth)
                                     : usual_splits(result, request->model != NULL);
    result->pictures = truth_choose(&result->truth, result->splits);
    if (!request->splits && result->splits >> SPLIT_TRAIN & 1 &&
        result->splits & (1U << SPLIT_VAL | 1U << SPLIT_TEST))
        notes_remark(&result->notes, "the train split is scored too, which flatters a model that "
                                     "learned from it; --split val or test leaves it out");
    if (result->pictures->len > 0)
        return ALIGHT_OK;
    REFUSE(error, "has no pictures in that split; leave --split out, or make splits with "
                  "`alight convert --split`");
    return file_blame(request->truth_path, error);
}

static bool is_taken(const GPtrArray *partitions, const char *name)
{
    for (guint i = 0; i < partitions->len; i++)
        if (g_str_equal(((const partition *)partitions->pdata[i])->name, name))
            return true;
    return false;
}

static alight_status divide(const assessment_request *request, const assessment *result,
                            GPtrArray *partitions, alight_error *error)
{
    static const char *const usual[] = {"world", "pitch_deg", "height_m", "pose", NULL};
    const bool is_usual = !request->by;
    if (is_usual && !request->for_report)
        return ALIGHT_OK;
    for (const char *const *by = is_usual ? usual : request->by; *by; by++) {
        g_autoptr(partition) parts = partition_create(&result->truth, result->pictures, *by, error);
        if (!parts && !is_usual)
            return ALIGHT_BAD_INPUT;
        if (parts && is_taken(partitions, parts->name))
            return REFUSE(error, "--by names %.60s twice; give it once", parts->name);
        if (parts && (!is_usual || parts->labels->len > 1))
            g_ptr_array_add(partitions, g_steal_pointer(&parts));
    }
    return ALIGHT_OK;
}

static void note_silence(assessment *result)
{
    int silent = 0;
    for (guint i = 0; result->answers.lists_pictures && i < result->pictures->len; i++)
        silent += !result->answers.mentioned[g_array_index(result->pictures, int, i)];
    if (silent)
        notes_remark(&result->notes,
                     "the predictions leave out %d of the %u pictures, which count as unanswered",
                     silent, result->pictures->len);
}

static alight_status refuse_mismatch(const assessment *result, alight_error *error)
{
    const answer_set *answers = &result->answers;
    const bool offered[] = {answers->has_boxes, answers->has_slopes, answers->has_heights};
    const char *const names[] = {"boxes", "slope_deg", answers->height_field};
    g_autoptr(GString) wanted = g_string_new(NULL);
    for (int i = 0; i < SECTION_COUNT; i++)
        if (offered[i])
            g_string_append_printf(wanted, "%s%s", wanted->len ? " or " : "", names[i]);
    if (!wanted->len)
        return REFUSE(error, "%s: has no objects, slopes or heights; give a file with some",
                      result->name);
    REFUSE(error,
           "the truth is empty: it has no %s to score (of the chosen classes and split, crowds "
           "aside); give labels that have some",
           wanted->str);
    return file_blame(result->truth.path, error);
}

static void free_partition(void *parts)
{
    partition_free(parts);
}

alight_status assessment_make(const assessment_request *request, assessment *result,
                              alight_error *error)
{
    const detector_spec *model = request->model;
    *result = (assessment){
        .name = g_filename_display_basename(model ? model->model : request->predictions_path)};
    dataset_terms terms = dataset_convert_terms;
    terms.or_sizes = " or --size WxH";
    dataset_read_options reading = request->reading;
    reading.terms = &terms;
    reading.for_scoring = true;
    reading.plain_fields_only = !model;
    reading.without_pictures = !model && !request->for_report;
    if (truth_read(request->truth_path, reading, request->classes, &result->truth, &result->notes,
                   error))
        return ALIGHT_BAD_INPUT;
    result->truth.asked_splits = request->splits;
    result->answers = answers_create(&result->truth);
    g_autoptr(GPtrArray) partitions = g_ptr_array_new_with_free_func(free_partition);
    if ((!model && predictions_read(request->predictions_path, &result->truth, &reading,
                                    request->threads, &result->answers, &result->notes, error)) ||
        choose_pictures(request, result, error) || divide(request, result, partitions, error) ||
        (model && inference_run(model, &result->truth, result->pictures, request->threads,
                                request->progress, &result->answers, &result->notes, error)))
        return ALIGHT_BAD_INPUT;
    result->min_score =
        isnan(request->min_score) ? result->answers.default_score : request->min_score;
    note_silence(result);
    return scoring_fill(result, partitions, request->threads) ? ALIGHT_OK
                                                              : refuse_mismatch(result, error);
}

void assessment_clear(assessment *result)
{
    g_free(result->name);
    box_matches_free(result->matches);
    answers_clear(&result->answers);
    truth_clear(&result->truth);
    g_clear_pointer(&result->pictures, g_array_unref);
    for (int i = 0; i < SECTION_COUNT; i++) {
        g_clear_pointer(&result->lists[i].values, g_array_unref);
        g_clear_pointer(&result->lists[i].boxes, g_array_unref);
        section_clear(&result->sections[i]);
    }
    notes_clear(&result->notes);
}
