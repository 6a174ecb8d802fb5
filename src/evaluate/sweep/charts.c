#include "evaluate/sweep/charts.h"

#include "report/page/chart.h"

/* The CSV and JSON files have the rest. */
enum { MAX_LIGHTS_SHOWN = 12, MAX_BARS_SHOWN = 32 };

static const chart_axis ap50_axis = {"AP50, %", 0, 1, .percent = true};

static char *label_of(const sweep_findings *findings, split_kind kind, int group)
{
    return facets_label(findings->results->plan, &findings->splits[kind].facets, group);
}

static void draw_map(page *sheet, const sweep_findings *findings, split_kind kind, int model,
                     int group)
{
    const orbit_axis *axes = findings->results->plan->grid.axes;
    const int columns = axes[ORBIT_RADIUS_M].count, rows = axes[ORBIT_HEIGHT_M].count;
    const sweep_score *cells =
        breakdown_at(&findings->splits[BY_MAPS + kind], model, group * rows * columns);
    g_autofree double *values = g_new(double, rows *columns);
    for (int i = 0; i < rows * columns; i++)
        values[i] = cells[i].ap50.value;
    const char *name = findings->results->models[model].name;
    g_autofree char *label = label_of(findings, kind, group);
    g_autofree char *title = g_strconcat(name, *label ? ": " : "", label, NULL);
    const double mean = findings_cell_mean(findings, kind, model, group);
    g_autofree char *note =
        isnan(mean) ? NULL : g_strdup_printf("Mean of the cells: %.1f %%", 100 * mean);
    page_heat_map(sheet, &(chart_heat_map){title, note, "Radius, m", "Height, m",
                                           axes[ORBIT_RADIUS_M].values, axes[ORBIT_HEIGHT_M].values,
                                           columns, rows, values, ap50_axis, .decimals = 0});
}

static void draw_maps(page *sheet, const sweep_findings *findings, split_kind kind, int model,
                      int columns)
{
    page_begin_grid(sheet, CLAMP(columns, 3, 4));
    for (int group = 0; group < findings->splits[kind].group_count; group++)
        draw_map(sheet, findings, kind, model, group);
    page_end(sheet);
}

void charts_heat_maps(page *sheet, const sweep_findings *findings)
{
    const sweep_results *results = findings->results;
    const int poses = findings->splits[BY_POSE].group_count;
    const int lights = findings->splits[BY_SUN].group_count;
    const bool by_light = lights > 1 && lights <= MAX_LIGHTS_SHOWN;
    page_section(sheet, "Height and radius");
    page_text(sheet, "AP50 from each height and each level distance to the person, over all "
                     "bearings and characters.");
    page_begin_grid(sheet, 3);
    for (int model = 0; model < results->model_count; model++)
        draw_map(sheet, findings, BY_NOTHING, model, 0);
    page_end(sheet);
    for (int model = 0; model < results->model_count && (poses > 1 || by_light); model++) {
        page_subsection(sheet, "%s", results->models[model].name);
        if (poses > 1)
            draw_maps(sheet, findings, BY_POSE, model, poses);
        if (by_light)
            draw_maps(sheet, findings, BY_SUN, model, lights);
        if (poses > 1 && by_light) {
            page_begin_fold(sheet, "Each pose in each light");
            draw_maps(sheet, findings, BY_POSE_SUN, model, lights);
            page_end(sheet);
        }
    }
    if (lights > MAX_LIGHTS_SHOWN)
        page_note(sheet, "The maps of the %d lights are in figures.csv.", lights);
}

/* The arrays behind a series for each model. */
typedef struct {
    chart_series series[SWEEP_MAX_MODELS];
    double *numbers;
} model_series;

static void series_clear(model_series *lines)
{
    g_free(lines->numbers);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(model_series, series_clear)

/* One of the estimates of a score, in `count` groups from `first`. */
static model_series series_of(const sweep_findings *findings, split_kind kind, int first, int count,
                              size_t offset)
{
    const sweep_results *results = findings->results;
    model_series lines = {.numbers = g_new(double, 3 * count * results->model_count)};
    for (int model = 0; model < results->model_count; model++) {
        double *y = lines.numbers + 3 * count * model, *low = y + count, *high = low + count;
        for (int i = 0; i < count; i++) {
            const estimate figure =
                score_figure(breakdown_at(&findings->splits[kind], model, first + i), offset);
            y[i] = figure.value;
            low[i] = figure.low;
            high[i] = figure.high;
        }
        lines.series[model] = (chart_series){results->models[model].name, .y = y, .count = count,
                                             .low = low, .high = high};
    }
    return lines;
}

static void draw_bars(page *sheet, const sweep_findings *findings, split_kind kind,
                      const char *title)
{
    const int count = findings->splits[kind].group_count;
    if (count < 2 || count > MAX_BARS_SHOWN)
        return;
    g_auto(model_series) bars = series_of(findings, kind, 0, count, offsetof(sweep_score, ap50));
    g_auto(GStrv) labels = g_new0(char *, count + 1);
    for (int group = 0; group < count; group++)
        labels[group] = label_of(findings, kind, group);
    page_bars(sheet, &(chart_bars){title, NULL, (const char *const *)labels, count, bars.series,
                                   findings->results->model_count, ap50_axis, 1});
}

void charts_bars(page *sheet, const sweep_findings *findings)
{
    page_section(sheet, "Regions, poses and light");
    page_text(sheet,
              "Nadir looks down by more than 60°, and eye level by less than 20°. Between "
              "them, a large target is at most 25 m from the camera and a small one farther. "
              "A person's size is the longer side of their box.");
    page_begin_grid(sheet, 2);
    draw_bars(sheet, findings, BY_REGION, "The four regions");
    draw_bars(sheet, findings, BY_SUN, "Light, by the sun's elevation");
    draw_bars(sheet, findings, BY_SIZE, "Size");
    draw_bars(sheet, findings, BY_CHARACTER, "Character");
    draw_bars(sheet, findings, BY_POSE, "Pose");
    page_end(sheet);
    if (findings->splits[BY_POSE].group_count > 1) {
        page_begin_fold(sheet, "Each pose in each region");
        draw_bars(sheet, findings, BY_POSE_REGION, "Pose and region");
        page_end(sheet);
    }
}

/* A plot for each group of the facets before the bearing. */
static void draw_polars(page *sheet, const sweep_findings *findings, split_kind kind)
{
    const sweep_results *results = findings->results;
    const orbit_axis *bearings = &results->plan->grid.axes[ORBIT_BEARING_DEG];
    facet_list outer = findings->splits[kind].facets;
    outer.count--;
    page_begin_grid(sheet, 2);
    for (int group = 0; group < facets_group_count(results->plan, &outer); group++) {
        const int first = group * bearings->count;
        g_auto(model_series) lines = series_of(findings, kind, first, bearings->count,
                                               offsetof(sweep_score, detection_rate));
        for (int model = 0; model < results->model_count; model++) {
            lines.series[model].x = bearings->values;
            lines.series[model].low = lines.series[model].high = NULL;
        }
        int people = 0;
        for (int i = 0; i < bearings->count; i++)
            people += breakdown_at(&findings->splits[kind], 0, first + i)->people;
        g_autofree char *title = facets_label(results->plan, &outer, group);
        g_autofree char *note = g_strdup_printf("Views of the person: %d", people);
        title[0] = g_ascii_toupper(title[0]);
        page_polar(sheet, &(chart_polar){title,
                                         note,
                                         lines.series,
                                         results->model_count,
                                         {"Found, %", .percent = true},
                                         {"front", "right", "back", "left"}});
    }
    page_end(sheet);
}

void charts_bearings(page *sheet, const sweep_findings *findings)
{
    page_section(sheet, "Bearing");
    page_text(
        sheet,
        "The share of people found, at each model's threshold, by the side of the person that "
        "the camera is on. The sun is at a bearing of %g°. Each plot has its own scale.",
        findings->results->plan->grid.sun_azimuth_deg);
    draw_polars(sheet, findings, BY_BEARING);
    if (findings->splits[BY_POSE].group_count > 1) {
        page_begin_fold(sheet, "Each pose");
        draw_polars(sheet, findings, BY_POSE_BEARING);
        page_end(sheet);
    }
}

static void draw_curves(page *sheet, const sweep_findings *findings, split_kind kind)
{
    const sweep_results *results = findings->results;
    const breakdown *split = &findings->splits[kind];
    for (int group = 0; group < split->group_count; group++) {
        if (breakdown_at(split, 0, group)->people == 0)
            continue;
        chart_series series[SWEEP_MAX_MODELS];
        for (int model = 0; model < results->model_count; model++)
            series[model] = (chart_series){results->models[model].name,
                                           .y = breakdown_curve(split, model, group),
                                           .count = BOXES_CURVE_POINTS};
        g_autofree char *title = label_of(findings, kind, group);
        title[0] = g_ascii_toupper(title[0]);
        page_precision_curves(sheet, *title ? title : "All frames", NULL, series,
                              results->model_count);
    }
}

void charts_curves(page *sheet, const sweep_findings *findings)
{
    page_section(sheet, "Precision and recall");
    page_begin_grid(sheet, 3);
    draw_curves(sheet, findings, BY_NOTHING);
    draw_curves(sheet, findings, BY_REGION);
    if (findings->splits[BY_POSE].group_count > 1)
        draw_curves(sheet, findings, BY_POSE);
    page_end(sheet);
}
