#include "evaluate/fly/report.h"

#include "evaluate/fly/trace.h"
#include "report/page/chart.h"
#include "report/page/table.h"

enum { MOST_TRACKS = 100 };

/* The series of a chart, and the numbers that they point to. */
typedef struct {
    GArray *series;
    GPtrArray *numbers;
} drawing;

static drawing drawing_new(void)
{
    return (drawing){g_array_new(FALSE, FALSE, sizeof(chart_series)),
                     g_ptr_array_new_with_free_func(g_free)};
}

static double *drawing_numbers(drawing *chart, int count)
{
    double *numbers = g_new(double, count);
    g_ptr_array_add(chart->numbers, numbers);
    return numbers;
}

static void drawing_show(drawing *chart, page *sheet, chart_plot plot)
{
    plot.series = (const chart_series *)chart->series->data;
    plot.series_count = (int)chart->series->len;
    page_plot(sheet, &plot);
    g_array_unref(chart->series);
    g_ptr_array_unref(chart->numbers);
}

/* Every chart names the outcomes in this order, so that each keeps its colour. */
static const landing_outcome outcome_order[OUTCOMES] = {OUTCOME_LANDED, OUTCOME_UNSAFE,
                                                        OUTCOME_FLYING, OUTCOME_ASTRAY};

static void add_track(drawing *chart, const landing_score *score, bool from_above)
{
    double *x = drawing_numbers(chart, score->track_count);
    double *y = drawing_numbers(chart, score->track_count);
    for (int i = 0; i < score->track_count; i++) {
        const track_point *point = &score->track[i];
        x[i] = from_above ? point->east_m : point->time_s;
        y[i] = from_above ? point->north_m : point->height_m;
    }
    g_array_append_vals(chart->series, &(chart_series){.x = x, .y = y, .count = score->track_count},
                        1);
}

static void show_tracks(page *sheet, const trials_summary *summary, bool from_above,
                        chart_plot plot)
{
    drawing chart = drawing_new();
    for (int k = 0; k < OUTCOMES; k++) {
        g_array_append_vals(chart.series, &(chart_series){.name = outcome_names[outcome_order[k]]},
                            1);
        for (int i = 0, shown = 0; i < summary->trials && shown < MOST_TRACKS; i++)
            if (summary->results[i].score.outcome == outcome_order[k]) {
                add_track(&chart, &summary->results[i].score, from_above);
                shown++;
            }
    }
    drawing_show(&chart, sheet, plot);
}

typedef vec2 trial_point(const trial_result *result);

static vec2 miss_cm(const trial_result *result)
{
    return (vec2){100 * result->score.miss_east_m, 100 * result->score.miss_north_m};
}

static vec2 gust_and_miss_cm(const trial_result *result)
{
    return (vec2){result->gust_mps, 100 * result->score.miss_m};
}

static vec2 slope_and_roughness_cm(const trial_result *result)
{
    return (vec2){result->score.place.slope_deg, 100 * result->score.place.roughness_m};
}

static vec2 latency_ms_and_sink(const trial_result *result)
{
    return (vec2){1000 * result->latency_s, result->score.sink_m};
}

static vec2 latencies_ms(const trial_result *result)
{
    return (vec2){1000 * result->latency_s, 1000 * result->measured_latency_s};
}

static void show_points(page *sheet, const trials_summary *summary, trial_point *point_of,
                        chart_plot plot)
{
    drawing chart = drawing_new();
    for (int k = 0; k < OUTCOMES; k++) {
        double *x = drawing_numbers(&chart, summary->trials);
        double *y = drawing_numbers(&chart, summary->trials);
        chart_series series = {outcome_names[outcome_order[k]], x, y, .mark = CHART_POINTS};
        for (int i = 0; i < summary->trials; i++) {
            const vec2 point = point_of(&summary->results[i]);
            if (summary->results[i].score.outcome == outcome_order[k] && !isnan(point.y)) {
                x[series.count] = point.x;
                y[series.count++] = point.y;
            }
        }
        g_array_append_val(chart.series, series);
    }
    drawing_show(&chart, sheet, plot);
}

static void add_figures(page *sheet, const trials_summary *summary, bool has_pads)
{
    g_autofree char *text = summary_text(summary);
    g_autofree char *of_landable = g_strdup_printf("of %d with a place to land", summary->landable);
    g_autofree char *of_all = g_strdup_printf("of all %d", summary->trials);
    const page_headline figures[] = {
        {"Landed", summary->landed, 0, NULL, of_landable},
        {"Unsafe", summary->unsafe, 0, NULL, of_all},
        {"Greatest sink", summary->sink_max_m, 2, "m", "after someone stepped in"},
        {"Time to land", summary->landing_median_s, 0, "s", "the median"},
        {"Median miss", 100 * summary->miss_median_m, 1, "cm", "from the pad's centre"},
        {"95th percentile", 100 * summary->miss_p95_m, 1, "cm", "of the miss"}};
    page_finding(sheet, "In simulation", "%s", text);
    page_headlines(sheet, figures, has_pads ? 6 : 4);
}

static void add_touchdowns(page *sheet, const trials_summary *summary, bool has_pads)
{
    page_section(sheet, "Touchdowns");
    page_begin_grid(sheet, 2);
    if (has_pads) {
        show_points(sheet, summary, miss_cm,
                    (chart_plot){.title = "From the pad's centre",
                                 .note = "The rings are at 5 and 12 cm.",
                                 .x = {.label = "East, cm"},
                                 .y = {.label = "North, cm"},
                                 .ring_radii = (const double[]){5, 12},
                                 .ring_count = 2});
        show_points(sheet, summary, gust_and_miss_cm,
                    (chart_plot){.title = "Miss and wind",
                                 .x = {.label = "Strongest gust, m/s"},
                                 .y = {.label = "Miss, cm"},
                                 .guide = CHART_ZERO});
    } else {
        show_points(sheet, summary, slope_and_roughness_cm,
                    (chart_plot){.title = "The true ground",
                                 .x = {.label = "Slope, degrees"},
                                 .y = {.label = "Roughness, cm RMS"},
                                 .guide = CHART_ZERO});
    }
    show_points(sheet, summary, latency_ms_and_sink,
                (chart_plot){.title = "Sink after someone steps in",
                             .note = "From the first frame with a pixel of them.",
                             .x = {.label = "Camera latency, ms"},
                             .y = {.label = "Sink, m"},
                             .guide = CHART_ZERO});
    show_points(sheet, summary, latencies_ms,
                (chart_plot){.title = "Latency as the pilot measured it",
                             .x = {.label = "True, ms"},
                             .y = {.label = "Measured, ms"},
                             .guide = CHART_IDENTITY});
    page_end(sheet);
}

static void add_tracks(page *sheet, const trials_summary *summary, bool has_pads)
{
    page_section(sheet, "Tracks");
    page_begin_grid(sheet, 2);
    show_tracks(sheet, summary, true,
                (chart_plot){.title = "From above",
                             .note = has_pads
                                         ? "From the pad, or from the start where there is none."
                                         : "From the start.",
                             .x = {.label = "East, m"},
                             .y = {.label = "North, m"},
                             .equal_scales = true});
    show_tracks(sheet, summary, false,
                (chart_plot){.title = "Height over whatever is below",
                             .x = {.label = "Time, s"},
                             .y = {.label = "Height, m"},
                             .guide = CHART_ZERO});
    page_end(sheet);
    if (summary->trials > MOST_TRACKS)
        page_note(sheet, "The first %d of each outcome are drawn.", MOST_TRACKS);
}

static void add_reasons(page *sheet, const trials_summary *summary)
{
    static const table_column columns[] = {{.heading = "Ending"},
                                           {.heading = "With a place to land"},
                                           {.heading = "With nowhere to land"}};
    g_autoptr(table) cells = table_new(columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < summary->endings->len; i++) {
        const ending_tally *tally = &g_array_index(summary->endings, ending_tally, i);
        table_text(cells, tally->ending);
        table_number(cells, tally->landable);
        table_number(cells, tally->not_landable);
    }
    page_section(sheet, "Reasons");
    page_table(sheet, NULL, cells);
}

/* It landed where it could, and stayed up where it could not. */
static bool went_right(const landing_score *score)
{
    return score->outcome == (score->landable ? OUTCOME_LANDED : OUTCOME_FLYING);
}

static void add_trial(table *cells, const trial_result *result)
{
    const landing_score *score = &result->score;
    g_autofree char *ending = trace_ending(result);
    g_autofree char *pad = g_strdup_printf("%s, %.1f m", result->pad, result->pad_size_m);
    table_number(cells, (double)result->number);
    table_text(cells, result->world);
    table_text(cells, landing_story_names[result->story]);
    table_text(cells, *result->pad ? pad : NULL);
    table_text(cells, score->landable ? "yes" : "no");
    table_text(cells, ending);
    table_number(cells, score->flight_s);
    table_number(cells, 100 * score->miss_m);
    table_number(cells, score->sink_m);
}

static void add_trials(page *sheet, const trials_summary *summary)
{
    static const table_column columns[] = {{.heading = "Trial"},
                                           {.heading = "World"},
                                           {.heading = "Story"},
                                           {.heading = "Pad"},
                                           {.heading = "Landable"},
                                           {.heading = "Ending"},
                                           {.heading = "Time, s"},
                                           {.heading = "Miss, cm", .decimals = 1},
                                           {.heading = "Sink, m", .decimals = 2}};
    g_autoptr(table) cells = table_new(columns, G_N_ELEMENTS(columns));
    for (int right = 0; right < 2; right++)
        for (int i = 0; i < summary->trials; i++)
            if (went_right(&summary->results[i].score) == right)
                add_trial(cells, &summary->results[i]);
    page_section(sheet, "Trials");
    page_text(sheet, "Those that went wrong come first. To see one decision by decision, give the "
                     "same command --trial and its number in place of --trials.");
    page_table(sheet, NULL, cells);
}

alight_status trials_report(const trials_summary *summary, const char *model, const char *folder,
                            alight_error *error)
{
    const landing_request *request = &summary->settings->request;
    const bool has_pads = request->target != LANDING_SITE;
    g_autofree char *title =
        g_strdup_printf("Landing trials: %s", landing_target_names[request->target]);
    g_autofree char *subtitle =
        g_strdup_printf("Seed %" G_GUINT64_FORMAT ", seen with %s. Alight %s.",
                        (guint64)request->seed, model, alight_version());
    g_autoptr(page) sheet = page_new(title, subtitle);
    add_figures(sheet, summary, has_pads);
    add_tracks(sheet, summary, has_pads);
    add_touchdowns(sheet, summary, has_pads);
    add_reasons(sheet, summary);
    add_trials(sheet, summary);
    g_autofree char *path = g_build_filename(folder, TRIALS_PAGE_NAME, NULL);
    return page_save(sheet, path, error);
}
