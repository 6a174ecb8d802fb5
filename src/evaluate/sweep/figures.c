#include "evaluate/sweep/figures.h"

#include "evaluate/figures_json.h"
#include "report/text.h"

static void put_score(json_t *object, const sweep_findings *findings, split_kind kind, int model,
                      int group)
{
    const sweep_score *score = breakdown_at(&findings->splits[kind], model, group);
    json_object_update_new(object, json_pack("{si si si si}", "frames", score->frames, "people",
                                             score->people, "hits", score->hits, "false_alarms",
                                             score->false_alarms));
    estimate_put_json(object, "ap50", score->ap50);
    estimate_put_json(object, "ap50_95", score->ap50_95);
    estimate_put_json(object, "detection_rate", score->detection_rate);
    estimate_put_json(object, "precision", score->precision);
    if (kind < BY_MAPS)
        json_object_set_new(object, "ap50_cell_mean",
                            figure_json(findings_cell_mean(findings, kind, model, group)));
}

static json_t *value_json(const sweep_plan *plan, facet which, int index)
{
    if (which < ORBIT_AXES)
        return plan_value_json((orbit_coordinate)which, plan->grid.axes[which].values[index]);
    g_autofree char *text = facet_text(plan, which, index);
    return json_string(text);
}

static json_t *split_json(const sweep_findings *findings, split_kind kind, int model)
{
    const sweep_plan *plan = findings->results->plan;
    const breakdown *split = &findings->splits[kind];
    json_t *groups = json_array();
    for (int group = 0; group < split->group_count; group++) {
        json_t *object = json_object();
        for (int i = 0; i < split->facets.count; i++) {
            const facet which = split->facets.of[i];
            json_object_set_new(
                object, facet_key(which),
                value_json(plan, which, facets_index_in(plan, &split->facets, group, which)));
        }
        put_score(object, findings, kind, model, group);
        if (split->curves)
            json_object_set_new(
                object, "curve",
                figures_json(breakdown_curve(split, model, group), BOXES_CURVE_POINTS));
        json_array_append_new(groups, object);
    }
    return groups;
}

static void put_details(json_t *object, const sweep_findings *findings, int model)
{
    const sweep_results *results = findings->results;
    const model_findings *own = &findings->models[model];
    json_t *by = json_object(), *misses = json_array(), *alarms = json_array();
    for (split_kind kind = BY_POSE; kind < BY_COUNT; kind++) {
        const facet_list *facets = &findings->splits[kind].facets;
        g_autoptr(GString) key = g_string_new(NULL);
        for (int i = 0; i < facets->count; i++)
            g_string_append_printf(key, "%s%s", i ? "," : "", facet_key(facets->of[i]));
        json_object_set_new(by, key->str, split_json(findings, kind, model));
    }
    for (int i = 0; i < own->miss_count; i++)
        json_array_append_new(
            misses, json_integer(g_array_index(results->truths, true_box, own->misses[i]).picture));
    for (int i = 0; i < own->false_alarm_count; i++)
        json_array_append_new(alarms, json_integer(g_array_index(results->models[model].found,
                                                                 found_box, own->false_alarms[i])
                                                       .picture));
    const double *curve = breakdown_curve(&findings->splits[BY_NOTHING], model, 0);
    json_object_update_new(
        object, json_pack("{so so so so}", "curve", figures_json(curve, BOXES_CURVE_POINTS),
                          "worst_misses", misses, "worst_false_alarms", alarms, "by", by));
}

static json_t *checks_json(const GArray *checks)
{
    json_t *list = json_array();
    for (guint i = 0; i < checks->len; i++) {
        const gate_check *check = &g_array_index(checks, gate_check, i);
        g_autofree char *text = text_printable(check->wanted->text);
        json_array_append_new(list, json_pack("{ss ss ss si ss so sf sb}", "require", text, "model",
                                              check->model, "where", check->where, "people",
                                              check->people, "figure", check->wanted->figure,
                                              "value", figure_json(check->value), "bound",
                                              check->wanted->bound, "passed", check->passed));
    }
    return list;
}

json_t *figures_of_sweep(const sweep_findings *findings, bool summary)
{
    const sweep_results *results = findings->results;
    json_t *models = json_array();
    for (int model = 0; model < results->model_count; model++) {
        json_t *object = json_pack("{ss ss sf}", "name", results->models[model].name, "sentence",
                                   findings->models[model].sentence, "threshold",
                                   results->models[model].threshold);
        put_score(object, findings, BY_NOTHING, model, 0);
        if (!summary)
            put_details(object, findings, model);
        json_array_append_new(models, object);
    }
    return json_pack("{ss si sb sO* si sb so so}", "format", "alight sweep report", "version", 1,
                     "simulated", true, "run", summary ? NULL : findings->about, "frames",
                     results->plan->frame_count, "passed", gate_failures(findings->checks) == 0,
                     "requirements", checks_json(findings->checks), "models", models);
}

static table *start_table(const table_column *figures, int count)
{
    g_autofree table_column *columns = g_new0(table_column, 1 + FACET_COUNT + count);
    columns[0].key = "model";
    for (facet which = 0; which < FACET_COUNT; which++)
        columns[1 + which].key = facet_key(which);
    memcpy(columns + 1 + FACET_COUNT, figures, (size_t)count * sizeof *figures);
    return table_new(columns, 1 + FACET_COUNT + count);
}

static void start_row(table *cells, const sweep_results *results, const breakdown *split, int model,
                      int group)
{
    table_text(cells, results->models[model].name);
    for (facet which = 0; which < FACET_COUNT; which++) {
        const int index = facets_index_in(results->plan, &split->facets, group, which);
        g_autofree char *text = index < 0 ? NULL : facet_text(results->plan, which, index);
        if (text && which < ORBIT_AXES && sweep_axes[which].unit)
            table_number(cells, results->plan->grid.axes[which].values[index]);
        else
            table_text(cells, text);
    }
}

table *figures_table(const sweep_findings *findings)
{
    static const table_column columns[] = {{.key = "frames"},
                                           {.key = "people"},
                                           {.key = "hits"},
                                           {.key = "false_alarms"},
                                           {"ap50", .interval = true},
                                           {"ap50_95", .interval = true},
                                           {"detection_rate", .interval = true},
                                           {"precision", .interval = true},
                                           {.key = "ap50_cell_mean"}};
    table *cells = start_table(columns, G_N_ELEMENTS(columns));
    for (int model = 0; model < findings->results->model_count; model++)
        for (split_kind kind = 0; kind < BY_COUNT; kind++)
            for (int group = 0; group < findings->splits[kind].group_count; group++) {
                const sweep_score *score = breakdown_at(&findings->splits[kind], model, group);
                const int counts[] = {score->frames, score->people, score->hits,
                                      score->false_alarms};
                const estimate shares[] = {score->ap50, score->ap50_95, score->detection_rate,
                                           score->precision};
                start_row(cells, findings->results, &findings->splits[kind], model, group);
                for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
                    table_number(cells, counts[i]);
                for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
                    table_interval(cells, shares[i].value, shares[i].low, shares[i].high);
                table_number(cells, findings_cell_mean(findings, kind, model, group));
            }
    return cells;
}

table *figures_curve_table(const sweep_findings *findings)
{
    static const table_column columns[] = {{.key = "recall"}, {.key = "precision"}};
    table *cells = start_table(columns, G_N_ELEMENTS(columns));
    for (int model = 0; model < findings->results->model_count; model++)
        for (const breakdown *split = findings->splits; split < findings->splits + BY_COUNT;
             split++)
            for (int group = 0; split->curves && group < split->group_count; group++)
                for (int point = 0; point < BOXES_CURVE_POINTS; point++) {
                    start_row(cells, findings->results, split, model, group);
                    table_number(cells, point / (BOXES_CURVE_POINTS - 1.0));
                    table_number(cells, breakdown_curve(split, model, group)[point]);
                }
    return cells;
}
