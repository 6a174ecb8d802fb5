/* alight sweep: maps where detectors miss people. */
#include "base/status.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "cli/sweep_arguments.h"
#include "evaluate/sweep/figures.h"
#include "evaluate/sweep/report.h"
#include "evaluate/sweep/run.h"
#include "report/text.h"

static char *duration_text(double seconds)
{
    if (seconds < 100)
        return g_strdup_printf("%.0f s", fmax(seconds, 1));
    return seconds < 6000 ? g_strdup_printf("%.0f min", seconds / 60)
                          : g_strdup_printf("%.1f hours", seconds / 3600);
}

static void tell_estimate(const sweep_arguments *arguments, const sweep_run *run,
                          const sweep_estimate *guess)
{
    const int frames = arguments->plan.frame_count;
    if (arguments->estimate_only && arguments->common.json) {
        console_print_json(json_pack("{si si so? sf}", "frames", frames, "frames_done",
                                     run->done_before, "frames_per_s",
                                     json_real(guess->frames_per_s), "seconds", guess->left_s),
                           JSON_REAL_PRECISION(6));
        return;
    }
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%d frame%s", frames, frames == 1 ? "" : "s");
    if (run->done_before)
        g_string_append_printf(line, ", %d of them done already", run->done_before);
    g_autofree char *duration = duration_text(guess->left_s);
    if (run->done_before < frames)
        g_string_append_printf(line, ": about %s, at %.1f a second", duration, guess->frames_per_s);
    if (arguments->estimate_only)
        console_print("%s.\n", line->str);
    else
        console_note(line->str);
}

static void print_checks(const GArray *checks)
{
    for (guint i = 0; i < checks->len; i++) {
        const gate_check *check = &g_array_index(checks, gate_check, i);
        g_autofree char *text = text_printable(check->wanted->text);
        console_print("%s  %s  %s%s%s: ", check->passed ? "passed" : "FAILED", text, check->model,
                      *check->where ? ", " : "", check->where);
        if (check->people == 0)
            console_print("no frame shows a person there\n");
        else if (isnan(check->value))
            console_print("it reports no one\n");
        else
            console_print("%s is %.4f on %d view%s\n", check->wanted->figure, check->value,
                          check->people, check->people == 1 ? "" : "s");
    }
}

static void print_findings(const sweep_arguments *arguments, const sweep_findings *findings)
{
    g_autofree char *path = g_build_filename(arguments->out_folder, SWEEP_PAGE_NAME, NULL);
    g_autofree char *report = text_printable(path);
    if (arguments->common.json) {
        json_t *summary = figures_of_sweep(findings, true);
        json_object_set_new(summary, "report", json_string(report));
        console_print_json(summary, JSON_REAL_PRECISION(9));
        return;
    }
    for (int model = 0; model < findings->results->model_count; model++) {
        const sweep_score *all = breakdown_at(&findings->splits[BY_NOTHING], model, 0);
        console_print("%s %s", findings->results->models[model].name,
                      findings->models[model].sentence);
        console_print(all->people ? " AP50 %.3f.\n" : "\n", all->ap50.value);
    }
    print_checks(findings->checks);
    console_print("Report: %s\n", report);
}

/* Fails too if a requirement does. */
static alight_status report(const sweep_arguments *arguments, const sweep_run *run,
                            alight_error *error)
{
    sweep_results results;
    alight_status status =
        results_load(&results, &run->log, crew_panel(run->crew), arguments->common.threads, error);
    if (status == ALIGHT_OK) {
        sweep_findings findings = findings_make(&results, run->about, arguments->requirements,
                                                arguments->requirement_count);
        status = sweep_report(arguments->out_folder, &findings, crew_camera(run->crew), error);
        const int failures = gate_failures(findings.checks);
        if (status == ALIGHT_OK)
            print_findings(arguments, &findings);
        if (status == ALIGHT_OK && failures)
            status = alight_fail(error, ALIGHT_BAD_INPUT, "--require: %d of %u checks failed",
                                 failures, findings.checks->len);
        findings_clear(&findings);
    }
    results_clear(&results);
    return status;
}

static alight_status sweep(const sweep_arguments *arguments, const rank_group *ranks,
                           alight_error *error)
{
    const bool leads = ranks->rank == 0;
    const sweep_options options = {.plan = &arguments->plan,
                                   .models = arguments->models,
                                   .model_count = arguments->model_count,
                                   .folder = arguments->out_folder,
                                   .dry = arguments->estimate_only,
                                   .threads = arguments->common.threads,
                                   .ranks = ranks};
    sweep_run run;
    sweep_estimate guess;
    alight_status status = run_open(&run, &options, error);
    for (int i = 0; status == ALIGHT_OK && leads && i < options.model_count; i++)
        if (!options.models[i].person_class)
            model_remark_on_names(options.models[i].spec.model,
                                  detector_describe(crew_panel(run.crew)->detectors[i]));
    status = status ? status : run_estimate(&run, progress_quiet, &guess, error);
    if (status == ALIGHT_OK && leads)
        tell_estimate(arguments, &run, &guess);
    if (status == ALIGHT_OK && !options.dry) {
        status = run_finish(&run, leads ? progress_shown : progress_quiet, error);
        if (status == ALIGHT_OK && leads)
            status = report(arguments, &run, error);
    }
    run_close(&run);
    return status;
}

/* The other ranks leave the report, and so the exit status of the whole job, to the first. */
static int sweep_on_ranks(const sweep_arguments *arguments)
{
    rank_group ranks;
    alight_error error = {{0}};
    const bool failed = ranks_join(&ranks, &error) || sweep(arguments, &ranks, &error);
    if (failed && ranks.rank == 0)
        console_error("%s", error.message);
    ranks_leave(&ranks);
    return failed ? EXIT_FAILED : EXIT_DONE;
}

int command_sweep(char **argv)
{
    sweep_arguments arguments;
    int status = sweep_arguments_parse(argv, &arguments);
    if (status == EXIT_DONE && !arguments.common.answered)
        status = sweep_on_ranks(&arguments);
    sweep_arguments_clear(&arguments);
    signals_pass_on();
    return status;
}
