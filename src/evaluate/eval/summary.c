/* An assessment in words, and as JSON. */
#include "evaluate/eval/assessment.h"

#include "evaluate/figures_json.h"

#include <math.h>

enum { FORMAT_VERSION = 1, MIN_UNITS_TO_BLAME = 5 };

/* Never rounds a miss away to 100, nor a hit to 0. */
static void put_percent(GString *text, double share)
{
    const bool is_close = (share > 0.99 && share < 1) || (share > 0 && share < 0.1);
    const double shown = share > 0 && share < 1 ? CLAMP(share, 0.001, 0.999) : share;
    g_string_append_printf(text, "%.*f %%", is_close, 100 * shown);
}

/* "pitch_deg" and "40 to 50" are "where pitch is 40 to 50 deg". */
static void put_part(GString *text, const char *field, const char *label)
{
    const char *unit = strrchr(field, '_');
    const bool has_unit = unit && !strchr(field, '+') && !g_str_equal(label, "unknown") &&
                          g_strv_contains((const char *[]){"_m", "_deg", "_s", "_px", NULL}, unit);
    g_autofree char *words =
        g_strdelimit(g_strndup(field, has_unit ? (size_t)(unit - field) : strlen(field)), "_", ' ');
    const char *open_end = has_unit ? strstr(label, " and over") : NULL;
    g_string_append_printf(text, "where %s is %.*s%s%s%s", words,
                           (int)(open_end ? (size_t)(open_end - label) : strlen(label)), label,
                           has_unit ? " " : "", has_unit ? unit + 1 : "", open_end ? open_end : "");
}

/* The part whose whole interval lies furthest on the bad side of the overall figure, if any. */
static void put_weakest(GString *text, const score_section *section)
{
    const section_layout *layout = section->layout;
    const figure_column *lead = &layout->columns[layout->lead];
    const double overall = row_figure(&section->overall, lead).value;
    const score_split *weakest_split = NULL;
    const score_row *weakest = NULL;
    double widest = 0;
    for (guint i = 0; i < section->splits->len; i++) {
        const score_split *split = &g_array_index(section->splits, score_split, i);
        for (guint k = 0; k < split->rows->len; k++) {
            const score_row *row = &g_array_index(split->rows, score_row, k);
            const estimate figure = row_figure(row, lead);
            const double gap =
                layout->lower_is_better ? figure.low - overall : overall - figure.high;
            if (gap > widest && row_units(layout, row).count >= MIN_UNITS_TO_BLAME) {
                widest = gap;
                weakest_split = split;
                weakest = row;
            }
        }
    }
    if (!weakest)
        return;
    const double share = row_figure(weakest, lead).value;
    if (share > 0)
        put_percent(g_string_append(text, layout->lower_is_better ? ", but " : ", but only "),
                    share);
    else
        g_string_append(text, ", but none");
    put_part(g_string_append_c(text, ' '), weakest_split->name, weakest->label);
}

static void put_boxes(GString *text, const score_section *section)
{
    const box_figures *figures = &section->overall.boxes;
    put_percent(g_string_append(text, "finds "), figures->recall.value);
    g_string_append(text, " of the objects");
    put_weakest(text, section);
    if (isnan(figures->precision.value))
        return;
    put_percent(g_string_append(text, ", and "), 1 - figures->precision.value);
    g_string_append(text, " of its detections are false");
}

static void put_values(GString *text, const score_section *section, bool of_slopes)
{
    const value_figures *figures = &section->overall.values;
    if (figures->unanswered == figures->count) {
        g_string_append_printf(text, "gives no %s", section->layout->key);
        return;
    }
    if (of_slopes) {
        put_percent(g_string_append(text, "gets "), figures->within[0].value);
        g_string_append(text, " of the slopes within 5 degrees");
    } else {
        g_string_append_printf(text, "is off in height by %.2f m", figures->mae.value);
        if (!isnan(figures->relative_error.value))
            put_percent(g_string_append(text, " or "), figures->relative_error.value);
        g_string_append(text, " on average");
    }
    put_weakest(text, section);
    if (figures->unanswered)
        g_string_append_printf(text, ", leaving %d of %d unanswered", figures->unanswered,
                               figures->count);
    if (figures->sigmas == SIGMAS_TOO_SMALL)
        g_string_append(text, ", and is surer than it should be");
}

char *assessment_sentence(const assessment *result)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < SECTION_COUNT; i++) {
        if (!result->sections[i].layout)
            continue;
        g_string_append(text, text->len ? "; it " : "");
        if (i == SECTION_BOXES)
            put_boxes(text, &result->sections[i]);
        else
            put_values(text, &result->sections[i], i == SECTION_SLOPE);
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}

char *assessment_sigmas(const value_figures *figures)
{
    static const char *const verdicts[] = {[SIGMAS_UNTESTED] = "are too few to judge",
                                           [SIGMAS_HOLD] = "hold",
                                           [SIGMAS_TOO_SMALL] = "are too small",
                                           [SIGMAS_TOO_LARGE] = "are larger than they need to be"};
    if (figures->sigmas == SIGMAS_UNSTATED)
        return g_strdup("No deviations are stated.");
    return g_strdup_printf("The stated deviations %s: %.0f %% of the errors are within one, and "
                           "%.0f %% within two (68 and 95 are right).",
                           verdicts[figures->sigmas], 100 * figures->within_sigma[0].value,
                           100 * figures->within_sigma[1].value);
}

static char *split_list(const assessment *result)
{
    GString *names = g_string_new(NULL);
    if (result->splits == truth_splits(&result->truth))
        return g_string_free(g_string_append(names, "all"), FALSE);
    for (int i = 0; i < SPLIT_COUNT; i++)
        if (result->splits >> i & 1)
            g_string_append_printf(names, "%s%s", names->len ? "," : "",
                                   i ? split_name((dataset_split)i) : "none");
    return g_string_free(names, FALSE);
}

char *assessment_scope(const assessment *result)
{
    g_autofree char *splits = split_list(result);
    g_autofree char *truth = g_filename_display_basename(result->truth.path);
    const guint count = result->pictures->len;
    if (g_str_equal(splits, "all"))
        return g_strdup_printf("%u picture%s of %s", count, count == 1 ? "" : "s", truth);
    return g_strdup_printf("%u of the %d pictures of %s (split: %s)", count,
                           result->truth.set->image_count, truth, splits);
}

json_t *assessment_json(const assessment *result)
{
    const score_section *boxes = &result->sections[SECTION_BOXES];
    json_t *json = boxes->layout ? section_json(boxes) : json_object(), *notes = json_array();
    if (boxes->layout) {
        json_object_set_new(json, "min_score", figure_json(result->min_score));
        json_object_set_new(json, "precision_at_recall",
                            figures_json(boxes->overall.boxes.curve, BOXES_CURVE_POINTS));
    }
    for (int i = SECTION_SLOPE; i < SECTION_COUNT; i++)
        if (result->sections[i].layout)
            json_object_set_new(json, section_layouts[i].key, section_json(&result->sections[i]));
    if (result->sections[SECTION_HEIGHT].layout)
        json_object_set_new(json_object_get(json, "height"), "against",
                            json_string(result->answers.height_field));
    for (guint i = 0; result->notes.items && i < result->notes.items->len; i++) {
        const dataset_note *note = result->notes.items->pdata[i];
        g_autofree char *text = g_utf8_make_valid(note->text, -1);
        json_array_append_new(notes,
                              json_pack("{ss sI}", "what", text, "count", (json_int_t)note->count));
    }
    g_autofree char *sentence = assessment_sentence(result), *splits = split_list(result);
    json_object_update_new(json, json_pack("{ss si ss ss so si}", "model", result->name, "pictures",
                                           (int)result->pictures->len, "split", splits, "sentence",
                                           sentence, "notes", notes, "version", FORMAT_VERSION));
    return json;
}
