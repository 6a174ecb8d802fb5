#include "cli/eval_table.h"

#include "cli/console.h"
#include "cli/datasets.h"
#include "evaluate/eval/tables.h"
#include "report/text.h"

#include <math.h>

enum { LABEL_WIDTH = 18, MAX_LABEL_WIDTH = 40 };

static void print_label(const char *text, int width)
{
    g_autofree char *label = text_printable(text);
    console_print("  %s%*s", label, MAX(width - (int)g_utf8_strlen(label, -1), 0), "");
}

static void print_overall(const score_section *section)
{
    const section_layout *layout = section->layout;
    for (int i = 0; i < layout->column_count; i++) {
        const figure_column *column = &layout->columns[i];
        const estimate figure = row_figure(&section->overall, column);
        const double scale = column_scale(column);
        if (!column->heading || isnan(figure.value))
            continue;
        print_label(column->heading, LABEL_WIDTH - 3);
        console_print("%9.*f", column->decimals, scale * figure.value);
        if (!isnan(figure.low))
            console_print(" %-3s  (%.*f to %.*f)", column->unit, column->decimals,
                          scale * figure.low, column->decimals, scale * figure.high);
        else if (*column->unit)
            console_print(" %s", column->unit);
        console_print("\n");
    }
}

static void print_coco(const double *coco)
{
    for (int i = 0; i < BOXES_COCO_FIGURES; i++) {
        char figure[16] = "-";
        if (coco[i] >= 0)
            g_snprintf(figure, sizeof figure, "%.3f", coco[i]);
        console_print("  %-*s %5s%s", i % 6 < 3 ? 5 : 0, coco_names[i], figure,
                      i % 6 == 5 ? "\n" : "");
    }
}

/* The column that leads has its interval beside it. */
static void print_cell(const section_layout *layout, int index, const score_row *row)
{
    const figure_column *column = &layout->columns[index];
    const int width = MAX((int)strlen(column->heading), index == layout->lead ? 21 : 6);
    const estimate figure = row ? row_figure(row, column) : (estimate){NAN, NAN, NAN};
    const double scale = column_scale(column);
    g_autoptr(GString) cell = g_string_new(row ? "-" : column->heading);
    if (!isnan(figure.value))
        g_string_printf(cell, "%.*f", column->decimals, scale * figure.value);
    if (index == layout->lead && !isnan(figure.low))
        g_string_append_printf(cell, " (%4.1f to %5.1f)", scale * figure.low, scale * figure.high);
    console_print("  %*s", width, cell->str);
}

static void print_split(const section_layout *layout, const score_split *split)
{
    const score_row *rows = (void *)split->rows->data;
    g_autofree char *title = g_strconcat("By ", split->name, NULL);
    int width = MAX((int)strlen(title), LABEL_WIDTH);
    for (guint i = 0; i < split->rows->len; i++)
        width = MAX(width, MIN((int)g_utf8_strlen(rows[i].label, -1), MAX_LABEL_WIDTH));
    console_print("\n");
    for (int i = -1; i < (int)split->rows->len; i++) {
        print_label(i < 0 ? title : rows[i].label, width);
        for (int k = 0; k < layout->column_count; k++)
            if (layout->columns[k].heading && split_has_figure(split, &layout->columns[k]))
                print_cell(layout, k, i < 0 ? NULL : &rows[i]);
        console_print("\n");
    }
}

static void print_section(const assessment *result, section_kind kind)
{
    const score_section *section = &result->sections[kind];
    console_print("\n%s", section->layout->title);
    if (kind == SECTION_BOXES)
        console_print(" (precision and recall at IoU 0.5, from a score of %g)", result->min_score);
    else if (kind == SECTION_HEIGHT)
        console_print(" (against %s)", result->answers.height_field);
    console_print("\n");
    print_overall(section);
    if (kind == SECTION_BOXES) {
        print_coco(section->overall.boxes.coco);
    } else {
        g_autofree char *sigmas = assessment_sigmas(&section->overall.values);
        console_print("  %s\n", sigmas);
    }
    for (guint i = 0; i < section->splits->len; i++) {
        const score_split *split = &g_array_index(section->splits, score_split, i);
        if (split->rows->len > 1 || kind != SECTION_BOXES || i > 0)
            print_split(section->layout, split);
    }
}

static void print_line(const char *first, const char *second, const char *third)
{
    g_autofree char *line = g_strconcat(first, second, third, NULL);
    g_autofree char *printable = text_printable(line);
    console_print("%s\n", printable);
}

void eval_table_print(const assessment *result, const char *out_folder)
{
    g_autofree char *scope = assessment_scope(result), *sentence = assessment_sentence(result);
    print_line("Scored ", scope, ". Ranges are 95 % confidence intervals.");
    for (int i = 0; i < SECTION_COUNT; i++)
        if (result->sections[i].layout)
            print_section(result, (section_kind)i);
    console_print("\n");
    datasets_print_notes(&result->notes, true, "Not read:\n");
    datasets_print_notes(&result->notes, false, "Notes:\n");
    print_line(result->name, " ", sentence);
    if (out_folder)
        print_line("Open ", out_folder,
                   g_str_has_suffix(out_folder, "/") ? "report.html" : "/report.html");
}
