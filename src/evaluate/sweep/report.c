#include "evaluate/sweep/report.h"

#include "evaluate/sweep/charts.h"
#include "evaluate/sweep/figures.h"
#include "evaluate/sweep/gallery.h"
#include "run/claim.h"

static void add_summary(page *sheet, const sweep_findings *findings)
{
    static const table_column columns[] = {
        {.heading = "Model"},
        {.heading = "AP50, %", .decimals = 1, .percent = true, .interval = true},
        {.heading = "AP50-95, %", .decimals = 1, .percent = true, .interval = true},
        {.heading = "Threshold", .decimals = 2},
        {.heading = "Found, %", .decimals = 1, .percent = true, .interval = true},
        {.heading = "False alarms"}};
    const sweep_results *results = findings->results;
    g_autoptr(table) cells = table_new(columns, G_N_ELEMENTS(columns));
    page_section(sheet, "Summary");
    for (int model = 0; model < results->model_count; model++) {
        const sweep_score *all = breakdown_at(&findings->splits[BY_NOTHING], model, 0);
        page_finding(sheet, results->models[model].name, "%s", findings->models[model].sentence);
        table_text(cells, results->models[model].name);
        table_interval(cells, all->ap50.value, all->ap50.low, all->ap50.high);
        table_interval(cells, all->ap50_95.value, all->ap50_95.low, all->ap50_95.high);
        table_number(cells, results->models[model].threshold);
        table_interval(cells, all->detection_rate.value, all->detection_rate.low,
                       all->detection_rate.high);
        table_number(cells, all->false_alarms);
    }
    page_table(sheet, NULL, cells);
    page_note(
        sheet,
        "A person is found by a box that overlaps theirs by half (IoU 0.5) and scores at least "
        "the threshold. AP uses boxes of every score. The 95 %% intervals are %s.",
        results->plan->grid.axes[ORBIT_CHARACTER].count >= UNITS_MIN_GROUPS
            ? "those of a sample of characters"
            : "those of a sample of views, and say nothing of other characters");
    if (results->plan->grid.off_centre == 0)
        page_note(sheet, "The person is in the middle of each frame, so a model can score by "
                         "guessing there.");
}

static void add_requirements(page *sheet, const GArray *checks)
{
    static const table_column columns[] = {
        {.heading = "Result"}, {.heading = "Requirement"}, {.heading = "Model"},
        {.heading = "Where"},  {.heading = "People"},      {.heading = "Value", .decimals = 4}};
    if (checks->len == 0)
        return;
    g_autoptr(table) cells = table_new(columns, G_N_ELEMENTS(columns));
    for (int passed = 0; passed < 2; passed++)
        for (guint i = 0; i < checks->len; i++) {
            const gate_check *check = &g_array_index(checks, gate_check, i);
            if (check->passed != passed)
                continue;
            table_text(cells, passed ? "passed" : "FAILED");
            table_text(cells, check->wanted->text);
            table_text(cells, check->model);
            table_text(cells, *check->where ? check->where : NULL);
            table_number(cells, check->people);
            table_number(cells, check->value);
        }
    page_section(sheet, "Requirements");
    const int failures = gate_failures(checks);
    page_finding(sheet, failures ? "Failed:" : "Passed:", "%d of %u checks.",
                 failures ? failures : (int)checks->len, checks->len);
    page_table(sheet, NULL, cells);
}

/* Takes a string, a number or a list of those. */
static void append_setting(GString *text, json_t *value)
{
    enum { MAX_SHOWN = 12, FIRST_SHOWN = 3 };
    const size_t count = json_is_array(value) ? json_array_size(value) : 1;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = json_is_array(value) ? json_array_get(value, i) : value;
        if (count > MAX_SHOWN && i >= FIRST_SHOWN && i + 1 < count) {
            g_string_append(text, i == FIRST_SHOWN ? ", …" : "");
            continue;
        }
        g_string_append(text, i ? ", " : "");
        if (json_is_string(item))
            g_string_append(text, json_string_value(item));
        else
            g_string_append_printf(text, "%.15g", json_number_value(item));
    }
}

static void add_settings_table(page *sheet, const char *title, const json_t *settings)
{
    static const table_column columns[] = {{.heading = "Setting"}, {.heading = "Value"}};
    g_autoptr(table) cells = table_new(columns, G_N_ELEMENTS(columns));
    json_t *object = (json_t *)settings;
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (g_strv_contains((const char *[]){"command", "version", "models", "name", NULL},
                            json_object_iter_key(at)))
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        append_setting(text, json_object_iter_value(at));
        table_text(cells, json_object_iter_key(at));
        table_text(cells, text->str);
    }
    page_table(sheet, title, cells);
}

static void add_settings(page *sheet, const sweep_findings *findings)
{
    const json_t *models = json_object_get(findings->about, "models");
    page_section(sheet, "Settings");
    add_settings_table(sheet, NULL, findings->about);
    page_begin_fold(sheet, "The models");
    for (int i = 0; i < findings->results->model_count; i++)
        add_settings_table(sheet, findings->results->models[i].name,
                           json_array_get(models, (size_t)i));
    page_end(sheet);
}

static alight_status write_page(const char *folder, const sweep_findings *findings,
                                sweep_camera *camera, alight_error *error)
{
    const sweep_plan *plan = findings->results->plan;
    g_autofree char *subtitle = g_strdup_printf(
        "%d simulated frames of %d × %d pixels, %u with a person", plan->frame_count,
        plan->width_px, plan->height_px, findings->results->truths->len);
    g_autoptr(page) sheet = page_new("Where the detectors miss people", subtitle);
    add_summary(sheet, findings);
    add_requirements(sheet, findings->checks);
    charts_heat_maps(sheet, findings);
    charts_bars(sheet, findings);
    charts_bearings(sheet, findings);
    charts_curves(sheet, findings);
    alight_status status = gallery_add(sheet, findings, camera, error);
    add_settings(sheet, findings);
    g_autofree char *draft = claim_draft(folder, SWEEP_PAGE_NAME);
    status = status ? status : page_save(sheet, draft, error);
    return status ? status : claim_publish(folder, SWEEP_PAGE_NAME, error);
}

/* Takes the table. */
static alight_status write_table(const char *folder, const char *name, table *cells,
                                 alight_error *error)
{
    g_autofree char *draft = claim_draft(folder, name);
    const alight_status status = table_save_csv(cells, draft, error);
    table_free(cells);
    return status ? status : claim_publish(folder, name, error);
}

alight_status sweep_report(const char *folder, const sweep_findings *findings, sweep_camera *camera,
                           alight_error *error)
{
    claim_remove_unfinished(folder); /* the merged parts, and drafts that a kill left */
    alight_status status = claim_subfolder(folder, CLAIM_UNFINISHED, error);
    status = status ? status : write_page(folder, findings, camera, error);
    status = status ? status : write_table(folder, "figures.csv", figures_table(findings), error);
    status =
        status ? status : write_table(folder, "curves.csv", figures_curve_table(findings), error);
    if (status)
        return status;
    json_t *figures = figures_of_sweep(findings, false);
    status = claim_save_json(folder, "report.json", figures, JSON_COMPACT | JSON_REAL_PRECISION(9),
                             error);
    json_decref(figures);
    return status;
}
