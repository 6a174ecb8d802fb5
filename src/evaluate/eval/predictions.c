#include "evaluate/eval/predictions.h"

#include "dataset/paths.h"
#include "dataset/reader.h"

typedef enum { FORM_LABELS, FORM_RESULTS, FORM_FRAMES } prediction_form;

static prediction_form tell_form(const char *path, json_cursor cursor)
{
    if (path_ends_in(path, ".csv") || path_ends_in(path, ".tsv"))
        return FORM_LABELS;
    if (path_ends_in(path, ".jsonl"))
        return FORM_FRAMES;
    const bool is_list = cursor_take(&cursor, '[');
    if (cursor_peek(&cursor) != '{')
        return is_list || path_ends_in(path, ".json") ? FORM_RESULTS : FORM_LABELS;
    for (bool more = cursor_enter(&cursor, '{'); more; more = cursor_next(&cursor, '}')) {
        json_token name, value;
        cursor_name(&cursor, &name);
        if (token_is(&name, "objects") || token_is(&name, "surfaces"))
            return FORM_FRAMES;
        if (!is_list && (token_is(&name, "images") || token_is(&name, "annotations")))
            return FORM_LABELS;
        cursor_value(&cursor, &value);
    }
    return is_list ? FORM_RESULTS : FORM_FRAMES;
}

static alight_status read_labels(const char *path, dataset_format format, ground_truth *truth,
                                 const dataset_read_options *options, answer_set *answers,
                                 alight_error *error)
{
    dataset_read_options own = {.format = format,
                                .origin = options->origin,
                                .classes_path = options->classes_path,
                                .sizes_from = truth->set,
                                .plain_fields_only = true,
                                .without_pictures = true,
                                .terms = options->terms};
    g_autoptr(dataset) labels = NULL;
    dataset_notes unheeded = {0};
    const alight_status status = dataset_read(path, &own, &labels, &unheeded, error);
    notes_clear(&unheeded);
    if (status)
        return status;
    return labels_take(labels, truth, answers, error) ? file_blame(path, error) : ALIGHT_OK;
}

static alight_status read_any(const char *path, ground_truth *truth,
                              const dataset_read_options *options, int threads, answer_set *answers,
                              alight_error *error)
{
    g_autofree char *detected = g_build_filename(path, "predictions.jsonl", NULL);
    path = g_file_test(detected, G_FILE_TEST_EXISTS) ? detected : path; /* detect's folder */
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return read_labels(path, FORMAT_UNKNOWN, truth, options, answers, error);
    byte_span bytes;
    g_autoptr(GMappedFile) file = file_map(path, DATASET_MAX_MEGABYTES, &bytes, error);
    if (!file)
        return file_blame(path, error);
    json_cursor cursor = cursor_begin(bytes);
    const prediction_form form = tell_form(path, cursor);
    if (form == FORM_LABELS)
        return read_labels(path, cursor_peek(&cursor) == '{' ? FORMAT_COCO : FORMAT_CSV, truth,
                           options, answers, error);
    const alight_status status = form == FORM_RESULTS
                                     ? results_read(cursor, truth, threads, answers, error)
                                     : frames_read(cursor, truth, answers, error);
    return status ? file_blame(path, error) : ALIGHT_OK;
}

alight_status predictions_read(const char *path, ground_truth *truth,
                               const dataset_read_options *options, int threads,
                               answer_set *answers, dataset_notes *notes, alight_error *error)
{
    if (read_any(path, truth, options, threads, answers, error))
        return ALIGHT_BAD_INPUT;
    const GPtrArray *strange = answers->strange_classes;
    const char *const *names = (const char *const *)strange->pdata;
    if (strange->len && !answers->found_count && !answers->has_heights && !answers->has_slopes &&
        truth->set->box_count) {
        answers_refuse_classes(truth, names, (int)strange->len, error);
        return file_blame(path, error);
    }
    if (strange->len) {
        g_autofree char *list = name_list(names, (int)strange->len);
        notes_remark(notes, "detections of classes that the truth lacks are not scored: %s", list);
    }
    return convention_check(truth, answers, notes, error) ? file_blame(path, error) : ALIGHT_OK;
}
