#include "train/loop/results.h"

#include "report/page/chart.h"
#include "report/page/table.h"
#include "run/claim.h"
#include "run/scratch.h"

json_t *results_create(const train_run *run)
{
    const run_state *state = &run->state;
    json_t *samples = json_object(), *classes = json_array();
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++)
        json_object_set_new(samples, split_name(split),
                            json_integer(task_sample_count(run->task, split)));
    for (const char *const *name = task_class_names(run->task); *name; name++)
        json_array_append_new(classes, json_string(*name));
    return json_pack(
        "{si ss ss so so sI ss sI sf ss sO so sO sO}", "train_format", RUN_FORMAT, "arch",
        run->settings.arch, "task", run->settings.task, "classes", classes, "samples", samples,
        "parameters", (json_int_t)graph_trainable_count(run->net), "machine", run->machine, "steps",
        state->step, "epochs", (double)state->step / (double)run->epoch_steps, "chosen_on",
        split_name(run->judged), "best", json_array_get(state->validations, (size_t)state->best),
        "settings", settings_json(&run->settings), "validations", state->validations, "losses",
        state->losses);
}

const char *results_figure_label(const char *name)
{
    static const char *const labels[][2] = {{"map50_95", "mAP50-95"},
                                            {"cross_entropy", "cross-entropy"},
                                            {"mistakes_refuted", "mistakes refuted"},
                                            {"slope_within_5_deg", "slopes within 5 deg"},
                                            {"hazard_iou", "hazard IoU"},
                                            {"people_found", "people found"},
                                            {"water_found", "water found"},
                                            {"real_people_found", "real people found"},
                                            {"real_water_found", "real water found"},
                                            {"simulated_scale_error", "simulated scale error"},
                                            {"scale_error", "scale error"},
                                            {"map50", "mAP50"},
                                            {"mae_deg", "MAE (deg)"},
                                            {"rmse_deg", "RMSE (deg)"},
                                            {"within_5_deg", "within 5 deg"},
                                            {"within_2_deg", "within 2 deg"},
                                            {"within_1_deg", "within 1 deg"},
                                            {"mae_m", "MAE (m)"},
                                            {"rmse_m", "RMSE (m)"},
                                            {"r2", "R2"},
                                            {"relative_error", "relative error"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (g_str_equal(name, labels[i][0]))
            return labels[i][1];
    return name;
}

static double number(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double member(const json_t *object, const char *key)
{
    return number(json_object_get(object, key));
}

static json_t *best_figures(const json_t *results)
{
    return json_object_get(json_object_get(results, "best"), "score");
}

static const char *first_figure(const json_t *results)
{
    return json_object_iter_key(json_object_iter(best_figures(results)));
}

/* The given columns, and then one for each figure. */
static table *figure_table(const json_t *results, const table_column *first, int first_count)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(table_column));

    g_array_append_vals(columns, first, (guint)first_count);
    json_t *figures = best_figures(results);
    for (void *at = json_object_iter(figures); at; at = json_object_iter_next(figures, at)) {
        const char *label = results_figure_label(json_object_iter_key(at));
        const table_column column = {
            .key = json_object_iter_key(at), .heading = label, .decimals = 3};

        g_array_append_val(columns, column);
    }
    return table_new((const void *)columns->data, (int)columns->len);
}

static void put_figures(table *cells, const json_t *results, const json_t *score)
{
    json_t *figures = best_figures(results);
    for (void *at = json_object_iter(figures); at; at = json_object_iter_next(figures, at))
        table_number(cells, member(score, json_object_iter_key(at)));
}

static table *curves_table(const json_t *results)
{
    static const table_column columns[] = {{.key = "step", .heading = "Step"},
                                           {.key = "epoch", .heading = "Epoch", .decimals = 1},
                                           {.key = "seconds", .heading = "Time, s"},
                                           {.key = "rate"},
                                           {.key = "loss", .heading = "Loss", .decimals = 4}};
    table *cells = figure_table(results, columns, G_N_ELEMENTS(columns));
    const json_t *rows = json_object_get(results, "validations");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(columns); k++)
            table_number(cells, member(json_array_get(rows, i), columns[k].key));
        put_figures(cells, results, json_object_get(json_array_get(rows, i), "score"));
    }
    return cells;
}

static void show_headlines(page *sheet, const json_t *results)
{
    const json_t *scores = json_object_get(json_object_get(results, "float"), "scores");
    const json_t *lost = json_object_get(json_object_get(results, "int8"), "lost");
    const char *split = json_object_get(scores, "test")
                            ? "test"
                            : json_string_value(json_object_get(results, "chosen_on"));
    const char *label = results_figure_label(first_figure(results));
    g_autofree char *where = g_strdup_printf("on the %s split", split);
    g_autofree char *best =
        g_strdup_printf("the best was at %.1f", member(json_object_get(results, "best"), "epoch"));
    const page_headline figures[] = {
        {label, member(json_object_get(scores, split), first_figure(results)), 3, NULL, where},
        {"Lost to int8", member(lost, split), 3, NULL, lost ? label : "no int8 file was made"},
        {"Epochs", member(results, "epochs"), 1, NULL, best},
        {"Time", member(results, "seconds") / 60, 1, "min",
         json_string_value(json_object_get(results, "machine"))}};
    page_headlines(sheet, figures, G_N_ELEMENTS(figures));
}

static void show_models(page *sheet, const json_t *results)
{
    static const table_column columns[] = {{.heading = "File"},
                                           {.heading = "MB", .decimals = 1},
                                           {.heading = "Split"},
                                           {.heading = "Samples"}};
    static const char *const kinds[] = {"float", "int8"};
    g_autoptr(table) cells = figure_table(results, columns, G_N_ELEMENTS(columns));
    for (dataset_split split = SPLIT_TRAIN; split < SPLIT_COUNT; split++)
        for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
            const json_t *model = json_object_get(results, kinds[i]);
            const json_t *score =
                json_object_get(json_object_get(model, "scores"), split_name(split));
            if (!score)
                continue;
            table_text(cells, json_string_value(json_object_get(model, "file")));
            table_number(cells, member(model, "bytes") / 1e6);
            table_text(cells, split_name(split));
            table_number(cells, member(json_object_get(results, "samples"), split_name(split)));
            put_figures(cells, results, score);
        }
    page_section(sheet, "Models");
    page_table(sheet, NULL, cells);
    page_note(sheet,
              "Scored through ONNX Runtime. The %s split chose the best model, so its figures "
              "flatter it; a test split takes no part in training or in that choice.",
              json_string_value(json_object_get(results, "chosen_on")));
}

static void show_step_curve(page *sheet, const json_t *points, size_t column, const char *title,
                            bool log)
{
    const size_t count = json_array_size(points);
    g_autofree double *x = SCRATCH(double, count), *y = SCRATCH(double, count);
    for (size_t i = 0; i < count; i++) {
        x[i] = number(json_array_get(json_array_get(points, i), 0));
        y[i] = number(json_array_get(json_array_get(points, i), column));
        log = log && y[i] > 0;
    }
    page_plot(sheet, &(chart_plot){.title = title,
                                   .x = {.label = "Epoch"},
                                   .y = {.log = log},
                                   .series = &(chart_series){.x = x, .y = y, .count = (int)count},
                                   .series_count = 1});
}

static void show_score_curve(page *sheet, const json_t *results, const char *name)
{
    const json_t *rows = json_object_get(results, "validations");
    const size_t count = json_array_size(rows);
    g_autofree double *x = SCRATCH(double, count), *y = SCRATCH(double, count);
    for (size_t i = 0; i < count; i++) {
        x[i] = member(json_array_get(rows, i), "epoch");
        y[i] = member(json_object_get(json_array_get(rows, i), "score"), name);
    }
    const double best_x = member(json_object_get(results, "best"), "epoch"),
                 best_y = member(best_figures(results), name);
    const chart_series series[] = {
        {.name = json_string_value(json_object_get(results, "chosen_on")),
         .x = x,
         .y = y,
         .count = (int)count},
        {.name = "the model kept", .x = &best_x, .y = &best_y, .count = 1, .mark = CHART_POINTS}};
    const char *label = results_figure_label(name);
    page_plot(sheet, &(chart_plot){.title = label,
                                   .x = {.label = "Epoch"},
                                   .series = series,
                                   .series_count = G_N_ELEMENTS(series)});
}

static void show_settings(page *sheet, const json_t *results)
{
    static const table_column columns[] = {{.heading = "Option"}, {.heading = "Value"}};
    g_autoptr(table) cells = table_new(columns, G_N_ELEMENTS(columns));
    for (int i = 0; i < SETTING_COUNT; i++) {
        const json_t *value =
            json_object_get(json_object_get(results, "settings"), setting_table[i].name);
        g_autofree char *option = g_strconcat("--", setting_table[i].name, NULL);
        g_autofree char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
        if (json_is_null(value) || json_is_false(value))
            continue;
        table_text(cells, option);
        table_text(cells, json_is_string(value) ? json_string_value(value) : text);
    }
    page_table(sheet, NULL, cells);
}

static page *make_page(const train_run *run, const json_t *results, const table *curves)
{
    g_autofree char *title = g_strdup_printf("Training %s", run->settings.arch);
    page *sheet = page_new(title, run->settings.data);
    show_headlines(sheet, results);
    show_models(sheet, results);
    page_section(sheet, "Curves");
    page_begin_grid(sheet, 3);
    show_step_curve(sheet, json_object_get(results, "losses"), 1, "Training loss", true);
    show_step_curve(sheet, json_object_get(results, "losses"), 2, "Learning rate", false);
    json_t *figures = best_figures(results);
    for (void *at = json_object_iter(figures); at; at = json_object_iter_next(figures, at))
        show_score_curve(sheet, results, json_object_iter_key(at));
    page_end(sheet);
    page_begin_fold(sheet, "Every validation");
    page_table(sheet, NULL, curves);
    page_end(sheet);
    page_section(sheet, "Settings");
    g_autofree char *classes = g_strjoinv(", ", (char **)task_class_names(run->task));
    page_text(sheet, "%zu parameters were trained on %d samples.%s%s",
              graph_trainable_count(run->net), task_sample_count(run->task, SPLIT_TRAIN),
              *classes ? " Classes: " : "", classes);
    show_settings(sheet, results);
    return sheet;
}

alight_status results_save(const train_run *run, const json_t *results, alight_error *error)
{
    g_autoptr(table) curves = curves_table(results);
    g_autoptr(page) sheet = make_page(run, results, curves);
    const char *folder = run->request->folder;
    g_autofree char *page_path = claim_draft(folder, RUN_PAGE);
    g_autofree char *curves_path = claim_draft(folder, RUN_CURVES);
    alight_status status = page_save(sheet, page_path, error);
    status = status ? status : table_save_csv(curves, curves_path, error);
    status = status ? status : claim_publish(folder, RUN_PAGE, error);
    status = status ? status : claim_publish(folder, RUN_CURVES, error);
    return status ? status : claim_save_json(folder, RUN_RESULTS, results, JSON_INDENT(1), error);
}
