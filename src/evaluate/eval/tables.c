#include "evaluate/eval/tables.h"

#include "run/scratch.h"

#include <math.h>

const char *const coco_names[BOXES_COCO_FIGURES] = {
    "AP",  "AP50", "AP75",  "AP small", "AP medium", "AP large",
    "AR1", "AR10", "AR100", "AR small", "AR medium", "AR large"};

static void put_row(table *cells, const section_layout *layout, const char *by,
                    const score_row *row)
{
    table_text(cells, by);
    table_text(cells, row->label);
    for (int i = 0; i < layout->column_count; i++) {
        const estimate figure = row_figure(row, &layout->columns[i]);
        if (layout->columns[i].kind == FIGURE_ESTIMATE)
            table_interval(cells, figure.value, figure.low, figure.high);
        else
            table_number(cells, figure.value);
    }
}

table *tables_scores(const score_section *section, const score_split *split)
{
    const section_layout *layout = section->layout;
    g_autofree table_column *columns = SCRATCH(table_column, layout->column_count + 2);
    g_autoptr(GPtrArray) headings = g_ptr_array_new_with_free_func(g_free);
    columns[0] = (table_column){.key = "by"};
    columns[1] = (table_column){.key = "value", .heading = split ? split->name : NULL};
    for (int i = 0; i < layout->column_count; i++) {
        const figure_column *column = &layout->columns[i];
        g_ptr_array_add(headings, column->heading && split && split_has_figure(split, column)
                                      ? g_strconcat(column->heading, *column->unit ? ", " : "",
                                                    column->unit, NULL)
                                      : NULL);
        columns[i + 2] = (table_column){column->key, headings->pdata[i], column->decimals,
                                        column_scale(column) > 1, column->kind == FIGURE_ESTIMATE};
    }
    table *cells = table_new(columns, layout->column_count + 2);
    if (!split)
        put_row(cells, layout, "all", &section->overall);
    for (guint i = 0; i < section->splits->len; i++) {
        const score_split *each = &g_array_index(section->splits, score_split, i);
        for (guint k = 0; (!split || each == split) && k < each->rows->len; k++)
            put_row(cells, layout, each->name, &g_array_index(each->rows, score_row, k));
    }
    return cells;
}

table *tables_coco(const box_figures *figures)
{
    table_column columns[BOXES_COCO_FIGURES];
    for (int i = 0; i < BOXES_COCO_FIGURES; i++)
        columns[i] = (table_column){coco_names[i], coco_names[i], .decimals = 3};
    table *cells = table_new(columns, BOXES_COCO_FIGURES);
    for (int i = 0; i < BOXES_COCO_FIGURES; i++)
        table_number(cells, figures->coco[i] < 0 ? NAN : figures->coco[i]);
    return cells;
}

static void put_curve(table *cells, const score_row *row)
{
    for (int i = 0; row->boxes.truths && i < BOXES_CURVE_POINTS; i++) {
        table_text(cells, row->label);
        table_number(cells, i / (BOXES_CURVE_POINTS - 1.0));
        table_number(cells, row->boxes.curve[i]);
    }
}

table *tables_curves(const score_section *boxes)
{
    static const table_column columns[] = {
        {.key = "class"}, {.key = "recall"}, {.key = "precision"}};
    table *cells = table_new(columns, G_N_ELEMENTS(columns));
    const GArray *classes = g_array_index(boxes->splits, score_split, 0).rows;
    put_curve(cells, &boxes->overall);
    for (guint i = 0; i < classes->len; i++)
        put_curve(cells, &g_array_index(classes, score_row, i));
    return cells;
}

table *tables_values(const assessment *result, section_kind kind)
{
    static const table_column heights[] = {
        {.key = "image"}, {.key = "true_height_m"}, {.key = "height_m"}, {.key = "height_sigma_m"}};
    static const table_column slopes[] = {{.key = "image"},     {.key = "true_slope_deg"},
                                          {.key = "slope_deg"}, {.key = "slope_sigma_deg"},
                                          {.key = "left"},      {.key = "top"},
                                          {.key = "w"},         {.key = "h"}};
    table *cells = kind == SECTION_SLOPE ? table_new(slopes, G_N_ELEMENTS(slopes))
                                         : table_new(heights, G_N_ELEMENTS(heights));
    const value_list list = result->lists[kind];
    for (guint i = 0; i < list.values->len; i++) {
        const scored_value *value = &g_array_index(list.values, scored_value, i);
        const int index = g_array_index(list.boxes, int, i);
        const alight_box box =
            index < 0 ? (alight_box){NAN, NAN, NAN, NAN} : result->truth.boxes[index].box;
        const double numbers[] = {value->truth, value->value, value->sigma, box.x_px,
                                  box.y_px,     box.width_px, box.height_px};
        table_text(cells, result->truth.set->images[value->picture].name);
        for (int k = 0; k < (kind == SECTION_SLOPE ? 7 : 3); k++)
            table_number(cells, numbers[k]);
    }
    return cells;
}
