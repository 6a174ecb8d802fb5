#include "evaluate/eval/section.h"

#include "evaluate/figures_json.h"

#include <math.h>

#define OF_BOXES(member) offsetof(box_figures, member)
#define OF_VALUES(member) offsetof(value_figures, member)

static const figure_column box_columns[] = {
    {"objects", "Objects", FIGURE_COUNT, OF_BOXES(truths), 0, ""},
    {"precision", "Precision", FIGURE_ESTIMATE, OF_BOXES(precision), 1, "%"},
    {"recall", "Recall", FIGURE_ESTIMATE, OF_BOXES(recall), 1, "%"},
    {"detection_rate", NULL, FIGURE_ESTIMATE, OF_BOXES(recall), 1, "%"},
    {"map50", "mAP50", FIGURE_ESTIMATE, OF_BOXES(ap50), 3, ""},
    {"map50_95", "mAP50-95", FIGURE_ESTIMATE, OF_BOXES(ap50_95), 3, ""},
    {"hits", NULL, FIGURE_COUNT, OF_BOXES(hits), 0, ""},
    {"false_alarms", NULL, FIGURE_COUNT, OF_BOXES(false_alarms), 0, ""},
    {"best_f1_precision", NULL, FIGURE_PLAIN, OF_BOXES(best_precision), 1, "%"},
    {"best_f1_recall", NULL, FIGURE_PLAIN, OF_BOXES(best_recall), 1, "%"}};

static const figure_column slope_columns[] = {
    {"count", "Slopes", FIGURE_COUNT, OF_VALUES(count), 0, ""},
    {"unanswered", "Unanswered", FIGURE_COUNT, OF_VALUES(unanswered), 0, ""},
    {"within_5_deg", "Within 5 deg", FIGURE_ESTIMATE, OF_VALUES(within[0]), 1, "%"},
    {"within_2_deg", "Within 2 deg", FIGURE_ESTIMATE, OF_VALUES(within[1]), 1, "%"},
    {"within_1_deg", "Within 1 deg", FIGURE_ESTIMATE, OF_VALUES(within[2]), 1, "%"},
    {"mae_deg", "MAE", FIGURE_ESTIMATE, OF_VALUES(mae), 2, "deg"},
    {"rmse_deg", NULL, FIGURE_ESTIMATE, OF_VALUES(rmse), 2, "deg"},
    {"bias_deg", NULL, FIGURE_ESTIMATE, OF_VALUES(bias), 2, "deg"},
    {"with_sigma", NULL, FIGURE_COUNT, OF_VALUES(stated), 0, ""},
    {"within_1_sigma", NULL, FIGURE_ESTIMATE, OF_VALUES(within_sigma[0]), 1, "%"},
    {"within_2_sigma", "Within 2 sigma", FIGURE_ESTIMATE, OF_VALUES(within_sigma[1]), 1, "%"}};

static const figure_column height_columns[] = {
    {"count", "Heights", FIGURE_COUNT, OF_VALUES(count), 0, ""},
    {"unanswered", "Unanswered", FIGURE_COUNT, OF_VALUES(unanswered), 0, ""},
    {"relative_error", "Relative error", FIGURE_ESTIMATE, OF_VALUES(relative_error), 1, "%"},
    {"mae_m", "MAE", FIGURE_ESTIMATE, OF_VALUES(mae), 2, "m"},
    {"mse_m2", "MSE", FIGURE_ESTIMATE, OF_VALUES(mse), 2, "m2"},
    {"rmse_m", "RMSE", FIGURE_ESTIMATE, OF_VALUES(rmse), 2, "m"},
    {"r2", "R2", FIGURE_ESTIMATE, OF_VALUES(r2), 3, ""},
    {"bias_m", NULL, FIGURE_ESTIMATE, OF_VALUES(bias), 2, "m"},
    {"with_sigma", NULL, FIGURE_COUNT, OF_VALUES(stated), 0, ""},
    {"within_1_sigma", NULL, FIGURE_ESTIMATE, OF_VALUES(within_sigma[0]), 1, "%"},
    {"within_2_sigma", "Within 2 sigma", FIGURE_ESTIMATE, OF_VALUES(within_sigma[1]), 1, "%"}};

const section_layout section_layouts[SECTION_COUNT] = {
    {"boxes", "Boxes", "px", box_columns, G_N_ELEMENTS(box_columns), 2, false},
    {"slope", "Slope", "deg", slope_columns, G_N_ELEMENTS(slope_columns), 2, false},
    {"height", "Height", "m", height_columns, G_N_ELEMENTS(height_columns), 2, true}};

static void clear_row(void *row)
{
    g_free(((score_row *)row)->label);
}

static void clear_split(void *data)
{
    score_split *split = data;
    g_free(split->name);
    g_array_unref(split->rows);
}

score_section section_create(section_kind kind)
{
    const score_section section = {&section_layouts[kind],
                                   .splits = g_array_new(FALSE, FALSE, sizeof(score_split))};
    g_array_set_clear_func(section.splits, clear_split);
    return section;
}

void section_clear(score_section *section)
{
    g_clear_pointer(&section->splits, g_array_unref);
}

GArray *section_add_split(score_section *section, const char *name)
{
    const score_split split = {g_strdup(name), g_array_new(FALSE, FALSE, sizeof(score_row))};
    g_array_set_clear_func(split.rows, clear_row);
    g_array_append_val(section->splits, split);
    return split.rows;
}

estimate row_figure(const score_row *row, const figure_column *column)
{
    if (row->recall_only && column->offset != OF_BOXES(truths) &&
        column->offset != OF_BOXES(hits) && column->offset != OF_BOXES(recall))
        return (estimate){NAN, NAN, NAN};
    const void *member = (const char *)&row->boxes + column->offset;
    if (column->kind == FIGURE_ESTIMATE)
        return *(const estimate *)member;
    return (estimate){column->kind == FIGURE_COUNT ? *(const int *)member : *(const double *)member,
                      NAN, NAN};
}

sampling_units row_units(const section_layout *layout, const score_row *row)
{
    if (layout == &section_layouts[SECTION_BOXES])
        return (sampling_units){.count = row->boxes.unit_count,
                                .are_groups = row->boxes.units_are_groups};
    return (sampling_units){.count = row->values.unit_count,
                            .are_groups = row->values.units_are_groups};
}

bool split_has_figure(const score_split *split, const figure_column *column)
{
    for (guint i = 0; i < split->rows->len; i++)
        if (!isnan(row_figure(&g_array_index(split->rows, score_row, i), column).value))
            return true;
    return false;
}

double column_scale(const figure_column *column)
{
    return *column->unit == '%' ? 100 : 1;
}

static json_t *row_json(const section_layout *layout, const score_row *row)
{
    json_t *json = json_object();
    const bool of_boxes = layout == &section_layouts[SECTION_BOXES];
    if (row->label)
        json_object_set_new(json, "value", json_string(row->label));
    if (of_boxes && !row->recall_only)
        json_object_set_new(json, "coco", figures_json(row->boxes.coco, BOXES_COCO_FIGURES));
    for (int i = 0; i < layout->column_count; i++) {
        const figure_column *column = &layout->columns[i];
        const estimate figure = row_figure(row, column);
        if (column->kind == FIGURE_ESTIMATE)
            estimate_put_json(json, column->key, figure);
        else if (column->kind == FIGURE_COUNT && !isnan(figure.value))
            json_object_set_new(json, column->key, json_integer((json_int_t)figure.value));
        else
            json_object_set_new(json, column->key, figure_json(figure.value));
    }
    if (!of_boxes)
        json_object_set_new(json, "sigmas", json_string(sigma_verdict_name(row->values.sigmas)));
    const bool groups = row_units(layout, row).are_groups;
    json_object_set_new(json, "intervals_over", json_string(groups ? "groups" : "pictures"));
    return json;
}

json_t *section_json(const score_section *section)
{
    json_t *json = row_json(section->layout, &section->overall), *by = json_object();
    for (guint i = 0; i < section->splits->len; i++) {
        const score_split *split = &g_array_index(section->splits, score_split, i);
        json_t *rows = json_array();
        for (guint k = 0; k < split->rows->len; k++)
            json_array_append_new(
                rows, row_json(section->layout, &g_array_index(split->rows, score_row, k)));
        json_object_set_new(by, split->name, rows);
    }
    json_object_set_new(json, "by", by);
    return json;
}
