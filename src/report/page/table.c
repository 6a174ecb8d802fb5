#include "report/page/table.h"

#include "dataset/csv_cells.h"
#include "dataset/spelling.h"
#include "report/page/markup.h"

#include <math.h>

enum { MAX_SHOWN_ROWS = 500 };

typedef struct {
    const char *text; /* NULL for a number */
    double value, low, high;
} cell;

struct table {
    table_column *columns;
    int column_count;
    GArray *cells;
    GStringChunk *texts;
};

static const char *keep(table *cells, const char *text)
{
    if (!text)
        return NULL;
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_string_chunk_insert_const(cells->texts, valid);
}

table *table_new(const table_column *columns, int count)
{
    table *cells = g_new(table, 1);
    *cells = (table){g_memdup2(columns, (gsize)count * sizeof *columns), count,
                     g_array_new(FALSE, FALSE, sizeof(cell)), g_string_chunk_new(1024)};
    for (int i = 0; i < count; i++) {
        cells->columns[i].key = keep(cells, columns[i].key);
        cells->columns[i].heading = keep(cells, columns[i].heading);
    }
    return cells;
}

void table_free(table *cells)
{
    if (!cells)
        return;
    g_free(cells->columns);
    g_array_unref(cells->cells);
    g_string_chunk_free(cells->texts);
    g_free(cells);
}

void table_text(table *cells, const char *text)
{
    const cell next = {keep(cells, text), NAN, NAN, NAN};
    g_array_append_val(cells->cells, next);
}

void table_interval(table *cells, double value, double low, double high)
{
    const cell next = {NULL, value, low, high};
    g_array_append_val(cells->cells, next);
}

void table_number(table *cells, double value)
{
    table_interval(cells, value, NAN, NAN);
}

static int row_count(const table *cells)
{
    g_assert(cells->cells->len % (guint)cells->column_count == 0);
    return (int)cells->cells->len / cells->column_count;
}

static const cell *cell_at(const table *cells, int row, int column)
{
    return &g_array_index(cells->cells, cell, row * cells->column_count + column);
}

/* A column that holds any number is set to the right. */
static const char *class_of(const table *cells, int column, int rows)
{
    bool has_text = false;
    for (int row = 0; row < rows; row++) {
        if (!isnan(cell_at(cells, row, column)->value))
            return " class=\"number\"";
        has_text |= cell_at(cells, row, column)->text != NULL;
    }
    return has_text ? "" : " class=\"number\"";
}

static void show_cell(GString *out, const cell *shown, const table_column *column)
{
    if (shown->text) {
        markup_text(out, shown->text);
        return;
    }
    const double factor = column->percent ? 100 : 1;
    markup_number(out, shown->value * factor, column->decimals);
    if (isnan(shown->low) || isnan(shown->high))
        return;
    g_string_append(out, " <small>(");
    markup_number(out, shown->low * factor, column->decimals);
    g_string_append(out, shown->low < 0 ? " to " : MARKUP_DASH);
    markup_number(out, shown->high * factor, column->decimals);
    g_string_append(out, ")</small>");
}

void page_table(page *sheet, const char *title, const table *cells)
{
    GString *out = sheet->body;
    const int rows = MIN(row_count(cells), MAX_SHOWN_ROWS);
    const char **classes = g_new0(const char *, cells->column_count);
    g_string_append(out, "<div class=\"table\"><table>");
    markup_element(out, "caption", title);
    g_string_append(out, "<thead><tr>");
    for (int c = 0; c < cells->column_count; c++) {
        if (!cells->columns[c].heading)
            continue;
        classes[c] = class_of(cells, c, rows);
        MARKUP(out, "<th%s>", classes[c]);
        markup_text(out, cells->columns[c].heading);
        g_string_append(out, "</th>");
    }
    g_string_append(out, "</tr></thead><tbody>\n");
    for (int row = 0; row < rows; row++) {
        g_string_append(out, "<tr>");
        for (int c = 0; c < cells->column_count; c++) {
            if (!classes[c])
                continue;
            MARKUP(out, "<td%s>", classes[c]);
            show_cell(out, cell_at(cells, row, c), &cells->columns[c]);
            g_string_append(out, "</td>");
        }
        g_string_append(out, "</tr>\n");
    }
    g_string_append(out, "</tbody></table></div>\n");
    g_free(classes);
    if (rows < row_count(cells))
        page_note(sheet, "These are the first %d of %d rows.", rows, row_count(cells));
}

static void put_heading(GString *out, const char *key, const char *ending)
{
    g_autofree char *heading = g_strconcat(key, ending, NULL);
    cell_put_text(out, heading);
    g_string_append_c(out, ',');
}

static void put_value(GString *out, const char *text, double number)
{
    if (text)
        cell_put_text(out, text);
    else if (isfinite(number))
        spell_number(out, number);
    g_string_append_c(out, ',');
}

static void end_row(GString *out)
{
    g_assert(out->len > 0);
    out->str[out->len - 1] = '\n';
}

alight_status table_save_csv(const table *cells, const char *path, alight_error *error)
{
    static const char *const endings[] = {"", "_low", "_high"};
    g_autoptr(GString) out = g_string_new(NULL);
    for (int row = -1; row < row_count(cells); row++) {
        for (int c = 0; c < cells->column_count; c++) {
            const table_column *column = &cells->columns[c];
            const int parts = !column->key ? 0 : column->interval ? 3 : 1;
            for (int part = 0; part < parts; part++) {
                if (row < 0) {
                    put_heading(out, column->key, endings[part]);
                    continue;
                }
                const cell *at = cell_at(cells, row, c);
                const double numbers[] = {at->value, at->low, at->high};
                put_value(out, part ? NULL : at->text, numbers[part]);
            }
        }
        end_row(out);
    }
    return markup_save(out, path, error);
}
