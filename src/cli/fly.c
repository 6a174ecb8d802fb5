/* alight fly: landings in closed loop, in simulation. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/fly_arguments.h"
#include "cli/scan_models.h"
#include "cli/signals.h"
#include "evaluate/fly/film.h"
#include "evaluate/fly/report.h"
#include "evaluate/fly/run.h"
#include "evaluate/fly/trace.h"
#include "report/text.h"

enum { JSON_FLAGS = JSON_REAL_PRECISION(6) };

typedef struct {
    const fly_arguments *arguments;
    results_folder folder; /* without a path if there is none to write */
    double next_line_s;
} fly_outputs;

static bool goes_on(void)
{
    return !signals_want_stop() && !console_is_broken();
}

/* With --json, a trace goes where progress does. */
static void print_trace(const fly_outputs *outputs, char *text)
{
    if (outputs->arguments->common.json)
        (void)fputs(text, stderr);
    else
        console_print("%s", text);
    g_free(text);
}

static void trace(void *context, const trial_view *view)
{
    fly_outputs *outputs = context;
    const double now_s = view->vehicle->truth.time_s + VEHICLE_STEP_S / 2;
    if (view->vehicle->steps == 0)
        print_trace(outputs, trace_heading(view));
    if (now_s >= outputs->next_line_s)
        outputs->next_line_s += outputs->arguments->trace_every_s;
    else if (!view->output->changed)
        return;
    print_trace(outputs, trace_step(view));
}

static alight_status film(void *context, const trial_view *view, alight_error *error)
{
    return film_add(&((fly_outputs *)context)->folder, view, error);
}

static void tell_end(const trial_result *result, int done, int share)
{
    g_autofree char *text = trace_result(result);
    g_autofree char *line = g_strdup_printf("%d/%d %s", done, share, text);
    console_note(line);
}

static char *model_names(const model_arguments *models)
{
    GString *names = g_string_new(NULL);
    for (int i = 0; i < models->count; i++) {
        const char *path = models->choices[i].path;
        g_autofree char *name = g_path_get_basename(path);
        g_string_append_printf(names, "%s%s", i ? " and " : "",
                               g_str_equal(path, ALIGHT_BUILTIN_MODEL) ? "the built-in model"
                                                                       : name);
    }
    return g_string_free(names, FALSE);
}

static void print_summary(const trials_summary *summary)
{
    g_autofree char *text = summary_text(summary);
    for (guint i = 0; i < summary->endings->len; i++) {
        const ending_tally *tally = &g_array_index(summary->endings, ending_tally, i);
        console_print("%5d  %s", tally->landable + tally->not_landable, tally->ending);
        if (tally->not_landable)
            console_print("; %d of them with nowhere to land", tally->not_landable);
        console_print("\n");
    }
    console_print("%s\n", text);
}

/* The figures are printed even if the page cannot be written. */
static alight_status publish(fly_outputs *outputs, const trial_result *results, int count,
                             alight_error *error)
{
    const fly_arguments *arguments = outputs->arguments;
    trials_summary summary = summary_make(&arguments->settings, results, count);
    json_t *figures = summary_json(&summary);
    alight_status status = ALIGHT_OK;
    g_autofree char *report = NULL;
    if (outputs->folder.path) {
        outputs->folder.has_frames = true;
        if (json_dumpf(figures, outputs->folder.list.stream, JSON_FLAGS | JSON_INDENT(1)) == 0)
            (void)fputc('\n', outputs->folder.list.stream);
        g_autofree char *models = model_names(&arguments->models);
        g_autofree char *path = g_build_filename(outputs->folder.path, TRIALS_PAGE_NAME, NULL);
        status = trials_report(&summary, models, outputs->folder.path, error);
        report = status ? NULL : text_printable(path);
    }
    if (report)
        json_object_set_new(figures, "report", json_string(report));
    if (arguments->common.json) {
        console_print_json(json_incref(figures), JSON_FLAGS);
    } else {
        print_summary(&summary);
        if (report)
            console_print("Report: %s\n", report);
    }
    json_decref(figures);
    summary_clear(&summary);
    return status;
}

static alight_status fly_and_publish(const fly_arguments *arguments, trials_plan plan,
                                     alight_error *error)
{
    const bool leads = plan.ranks->rank == 0;
    fly_outputs outputs = {.arguments = arguments};
    const results_request request = {"fly", "trials.json", (const char *[]){NULL}, 1};
    alight_status status =
        leads && arguments->out_folder
            ? results_open(&outputs.folder, arguments->out_folder, request, error)
            : ALIGHT_OK;
    status = ranks_agree(plan.ranks, status, error);
    const trial_watcher watcher = {goes_on, arguments->traces ? trace : NULL,
                                   outputs.folder.path ? film : NULL, &outputs};
    plan.watcher = &watcher;
    trial_result *results = g_new0(trial_result, plan.count);
    int flown = 0;
    status = status ? status : trials_fly(&plan, results, &flown, error);
    if (flown > 0 && leads) {
        const alight_status published = publish(&outputs, results, flown, status ? NULL : error);
        status = status ? status : published;
    }
    g_free(results);
    if (!outputs.folder.path)
        return status;
    outputs.folder.has_frames = flown > 0; /* or it would leave an empty list */
    const alight_status closed = results_close(&outputs.folder, true, status ? NULL : error);
    return status ? status : closed;
}

static alight_status fly(const fly_arguments *arguments, const rank_group *ranks,
                         alight_error *error)
{
    const int threads = MIN(arguments->common.threads, (arguments->count - 1) / ranks->count + 1);
    alight_options *scanning = g_new(alight_options, threads);
    alight_status status = ALIGHT_OK;
    for (int i = 0; i < threads; i++) {
        scanning[i] = arguments->limits;
        status = status ? status : scan_models_open(&arguments->models, true, &scanning[i], error);
    }
    g_autofree char *shortfall =
        status || ranks->rank
            ? NULL
            : scan_models_cannot_land(scanning, true, arguments->settings.guiding.target);
    if (shortfall)
        console_note(shortfall);
    status = ranks_agree(ranks, status, error);
    if (status == ALIGHT_OK)
        status = fly_and_publish(arguments,
                                 (trials_plan){.settings = &arguments->settings,
                                               .first = arguments->first,
                                               .count = arguments->count,
                                               .scanning = scanning,
                                               .threads = threads,
                                               .ranks = ranks,
                                               .ended = tell_end},
                                 error);
    for (int i = 0; i < threads; i++)
        scan_models_close(&scanning[i]);
    g_free(scanning);
    return status;
}

int command_fly(char **argv)
{
    fly_arguments arguments;
    int status = fly_arguments_parse(argv, &arguments);
    if (status == EXIT_DONE && !arguments.common.answered) {
        rank_group ranks;
        alight_error error = {{0}};
        if (ranks_join(&ranks, &error) || fly(&arguments, &ranks, &error))
            status = EXIT_FAILED;
        if (status != EXIT_DONE && ranks.rank == 0)
            console_error("%s", error.message);
        ranks_leave(&ranks);
    }
    fly_arguments_clear(&arguments);
    signals_pass_on();
    return status;
}
