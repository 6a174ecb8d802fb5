/* The page, and the files beside it. */
#include "evaluate/eval/misses.h"
#include "evaluate/eval/tables.h"
#include "report/page/chart.h"
#include "run/scratch.h"

#include <math.h>

enum { MAX_CURVES = 6, MAX_BARS = 16 };

static void show_headlines(page *sheet, const score_section *section)
{
    const section_layout *layout = section->layout;
    g_autofree page_headline *shown = SCRATCH(page_headline, layout->column_count);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < layout->column_count; i++) {
        const figure_column *column = &layout->columns[i];
        const estimate figure = row_figure(&section->overall, column);
        const double scale = column_scale(column);
        if (!column->heading || isnan(figure.value))
            continue;
        char *note = isnan(figure.low)
                         ? NULL
                         : g_strdup_printf("%.*f to %.*f", column->decimals, scale * figure.low,
                                           column->decimals, scale * figure.high);
        shown[notes->len] = (page_headline){column->heading, scale * figure.value, column->decimals,
                                            column->unit, note};
        g_ptr_array_add(notes, note);
    }
    page_headlines(sheet, shown, (int)notes->len);
}

/* Of the rows with the most objects. */
static void show_curves(page *sheet, const char *title, const score_row *rows, guint row_count)
{
    chart_series series[MAX_CURVES];
    int count = 0, with_objects = 0;
    for (guint i = 0; i < row_count; i++) {
        int larger = 0;
        for (guint k = 0; k < row_count; k++)
            larger += rows[k].boxes.truths >= rows[i].boxes.truths + (k >= i);
        with_objects += rows[i].boxes.truths > 0;
        if (larger < MAX_CURVES && rows[i].boxes.truths > 0)
            series[count++] = (chart_series){rows[i].label, .y = rows[i].boxes.curve,
                                             .count = BOXES_CURVE_POINTS};
    }
    page_precision_curves(
        sheet, title, count < with_objects ? "Those with the most objects." : NULL, series, count);
}

static void show_bars(page *sheet, const section_layout *layout, const score_split *split)
{
    const figure_column *lead = &layout->columns[layout->lead];
    const char *labels[MAX_BARS];
    double values[MAX_BARS], lows[MAX_BARS], highs[MAX_BARS];
    const int count = (int)MIN(split->rows->len, MAX_BARS);
    for (int i = 0; i < count; i++) {
        const score_row *row = &g_array_index(split->rows, score_row, i);
        const estimate figure = row_figure(row, lead);
        labels[i] = row->label;
        values[i] = figure.value;
        lows[i] = figure.low;
        highs[i] = figure.high;
    }
    g_autofree char *title = g_strconcat(lead->heading, ", %", NULL);
    page_bars(
        sheet,
        &(chart_bars){.title = title,
                      .groups = labels,
                      .group_count = count,
                      .series =
                          &(chart_series){.y = values, .count = count, .low = lows, .high = highs},
                      .series_count = 1,
                      .value = {.high = layout->lower_is_better ? 0 : 1, .percent = true},
                      .decimals = lead->decimals});
}

static void show_split(page *sheet, const score_section *section, const score_split *split,
                       bool has_curves)
{
    const score_row *rows = (void *)split->rows->data;
    const bool is_long = split->rows->len > MAX_BARS;
    page_subsection(sheet, "By %s", split->name);
    page_begin_grid(sheet, 2);
    if (!is_long)
        show_bars(sheet, section->layout, split);
    if (has_curves && !rows->recall_only)
        show_curves(sheet, "Precision against recall", rows, split->rows->len);
    page_end(sheet);
    g_autoptr(table) cells = tables_scores(section, split);
    if (is_long)
        page_begin_fold(sheet, "All %u", split->rows->len);
    page_table(sheet, NULL, cells);
    if (is_long)
        page_end(sheet);
}

static void show_boxes(page *sheet, const assessment *result)
{
    const score_section *section = &result->sections[SECTION_BOXES];
    const box_figures *figures = &section->overall.boxes;
    page_text(
        sheet,
        "Precision and recall (the detection rate) are at IoU 0.5 and a score of %g or more: "
        "%d found, %d missed, %d false. At each class's best threshold they are %.1f and %.1f %%.",
        result->min_score, figures->hits, figures->truths - figures->hits, figures->false_alarms,
        100 * figures->best_precision, 100 * figures->best_recall);
    g_autoptr(table) coco = tables_coco(figures);
    page_table(sheet, "COCO's figures", coco);
    page_begin_grid(sheet, 2);
    show_curves(sheet, "Precision against recall, at IoU 0.5", &section->overall, 1);
    page_end(sheet);
}

static void show_values(page *sheet, const assessment *result, section_kind kind)
{
    const section_layout *layout = &section_layouts[kind];
    const value_figures *figures = &result->sections[kind].overall.values;
    g_autofree char *sigmas = assessment_sigmas(figures);
    if (kind == SECTION_HEIGHT)
        page_text(sheet, "Against the truth's %s. %s", result->answers.height_field, sigmas);
    else
        page_text(sheet, "An unanswered slope counts as outside every bound. %s", sigmas);
    if (figures->unanswered == figures->count)
        return;
    const int count = figures->count;
    g_autofree double *truths = SCRATCH(double, count), *values = SCRATCH(double, count);
    g_autofree double *errors = SCRATCH(double, count);
    for (int i = 0; i < count; i++) {
        const scored_value *value = &g_array_index(result->lists[kind].values, scored_value, i);
        truths[i] = value->truth;
        values[i] = value->value;
        errors[i] = value->value - value->truth;
    }
    g_autofree char *true_label = g_strdup_printf("True %s, %s", layout->key, layout->unit);
    g_autofree char *given_label = g_strdup_printf("Predicted %s, %s", layout->key, layout->unit);
    g_autofree char *error_label = g_strdup_printf("Predicted minus true, %s", layout->unit);
    page_begin_grid(sheet, 2);
    page_plot(sheet, &(chart_plot){.title = "Predicted against true",
                                   .x.label = true_label,
                                   .y.label = given_label,
                                   .series = &(chart_series){NULL, truths, values, count,
                                                             .mark = CHART_POINTS},
                                   .series_count = 1,
                                   .guide = CHART_IDENTITY});
    page_plot(sheet, &(chart_plot){.title = "Residuals",
                                   .x.label = given_label,
                                   .y.label = error_label,
                                   .series = &(chart_series){NULL, values, errors, count,
                                                             .mark = CHART_POINTS},
                                   .series_count = 1,
                                   .guide = CHART_ZERO});
    page_end(sheet);
}

static void show_section(page *sheet, const assessment *result, section_kind kind)
{
    const score_section *section = &result->sections[kind];
    const bool of_boxes = kind == SECTION_BOXES;
    page_section(sheet, "%s", section->layout->title);
    show_headlines(sheet, section);
    const sampling_units units = row_units(section->layout, &section->overall);
    page_note(sheet, "Ranges are 95 %% confidence intervals over %d %s.", units.count,
              units.are_groups ? "groups (worlds or source photos)" : "pictures");
    if (of_boxes)
        show_boxes(sheet, result);
    else
        show_values(sheet, result, kind);
    for (guint i = 0; i < section->splits->len; i++) {
        const score_split *split = &g_array_index(section->splits, score_split, i);
        if (split->rows->len > 1)
            show_split(sheet, section, split, of_boxes);
    }
    misses_show(sheet, result, kind);
}

static alight_status write_page(const assessment *result, const char *folder, alight_error *error)
{
    g_autofree char *title = g_strconcat("Scores of ", result->name, NULL);
    g_autofree char *scope = assessment_scope(result), *sentence = assessment_sentence(result);
    g_autoptr(page) sheet = page_new(title, scope);
    page_finding(sheet, result->name, "%s", sentence);
    for (guint i = 0; result->notes.items && i < result->notes.items->len; i++) {
        const dataset_note *note = result->notes.items->pdata[i];
        if (note->count > 1)
            page_note(sheet, "Note: %ld %s.", note->count, note->text);
        else
            page_note(sheet, "Note: %s.", note->text);
    }
    for (int i = 0; i < SECTION_COUNT; i++)
        if (result->sections[i].layout)
            show_section(sheet, result, (section_kind)i);
    g_autofree char *path = g_build_filename(folder, "report.html", NULL);
    return page_save(sheet, path, error);
}

/* Frees the table. */
static alight_status write_table(table *cells, const char *folder, const char *name,
                                 const char *ending, alight_error *error)
{
    g_autofree char *path = g_strconcat(folder, "/", name, ending, NULL);
    const alight_status status = table_save_csv(cells, path, error);
    table_free(cells);
    return status;
}

static alight_status write_tables(const assessment *result, section_kind kind, const char *folder,
                                  alight_error *error)
{
    const score_section *section = &result->sections[kind];
    const char *key = section->layout->key;
    if (write_table(tables_scores(section, NULL), folder, key, ".csv", error))
        return ALIGHT_IO_ERROR;
    if (kind != SECTION_BOXES)
        return write_table(tables_values(result, kind), folder, key, "-each.csv", error);
    if (write_table(tables_coco(&section->overall.boxes), folder, "coco", ".csv", error))
        return ALIGHT_IO_ERROR;
    return write_table(tables_curves(section), folder, "curves", ".csv", error);
}

alight_status assessment_write(const assessment *result, const staging *stage, alight_error *error)
{
    for (int i = 0; i < SECTION_COUNT; i++)
        if (result->sections[i].layout &&
            write_tables(result, (section_kind)i, stage->partial, error))
            return ALIGHT_IO_ERROR;
    FILE *stream = staging_open(stage, "scores.json", error);
    if (!stream)
        return ALIGHT_IO_ERROR;
    json_auto_t *json = assessment_json(result);
    const bool dumped = json_dumpf(json, stream, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) == 0;
    (void)fputc('\n', stream);
    if (staging_close(stage, "scores.json", stream, error) || !dumped)
        return staging_fail(stage, "scores.json", error);
    return write_page(result, stage->partial, error);
}
