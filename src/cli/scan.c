/* `alight scan`: frames from the source, through the scanner, to the outputs. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/scan_arguments.h"
#include "cli/scan_table.h"
#include "cli/signals.h"
#include "report/report.h"
#include "report/text.h"

typedef struct {
    const scan_arguments *arguments;
    frame_source *source;
    alight_scanner *scanner;
    scan_report *report; /* or NULL */
    scan_table table;
    long frames, refusals, sites_off_the_map;
    bool flight_has_frames;
    double flight_began_s;
    char *refused_path; /* the scanner's last; a video gets one message, not one for each frame */
} scan_run;

static alight_status publish(scan_run *run, source_frame *input, const alight_result *result,
                             alight_error *error)
{
    /* The outputs never see a refused frame, so for them a flight starts at its first good one. */
    input->starts_flight = !run->flight_has_frames;
    run->flight_has_frames = true;
    if (input->starts_flight)
        run->flight_began_s = input->frame.pose.time_s;

    scan_record record = {.index = run->frames++,
                          .elapsed_s = input->frame.pose.time_s - run->flight_began_s,
                          .input = input,
                          .result = result};
    if (!result->has_site || !source_locate(run->source, result->site.north_m, result->site.east_m,
                                            &record.lat_deg, &record.lon_deg))
        record.lat_deg = record.lon_deg = NAN;
    run->sites_off_the_map += result->has_site && isnan(record.lat_deg);

    if (run->arguments->common.json)
        console_print_json(record_json(&record), RECORD_JSON_FLAGS);
    else
        scan_table_add(&run->table, &record);
    return run->report ? report_add(run->report, &record, run->scanner, error) : ALIGHT_OK;
}

/* Fails only for what ends the run. */
static alight_status scan_frame(scan_run *run, source_frame *input, alight_error *error)
{
    if (input->starts_flight || !run->scanner) {
        alight_scanner_destroy(run->scanner);
        run->flight_has_frames = false;
        const alight_status status =
            alight_scanner_create(&run->arguments->limits, &run->scanner, error);
        if (status != ALIGHT_OK)
            return status;
    }
    alight_result result;
    if (alight_scanner_scan(run->scanner, &input->frame, &result, error) == ALIGHT_OK)
        return publish(run, input, &result, error);
    if (g_strcmp0(run->refused_path, input->path) != 0) {
        console_error("%s: %s", input->path, error->message);
        run->refusals++;
        g_free(run->refused_path);
        run->refused_path = g_strdup(input->path);
    }
    return ALIGHT_OK;
}

/* True if the input came to its end. A live camera's end is the request to stop. */
static bool scan_frames(scan_run *run)
{
    while (!console_is_broken()) {
        const double share = source_progress(run->source);
        if (signals_want_stop())
            return isnan(share);
        console_progress(share, run->frames);

        source_frame input;
        alight_error error;
        const source_event event = source_next(run->source, &input, &error);
        if (event == SOURCE_END)
            return true;
        if (event == SOURCE_REFUSED) {
            console_error("%s", error.message);
            run->refusals++;
        } else if (scan_frame(run, &input, &error) != ALIGHT_OK) {
            console_error("%s", error.message);
            break;
        }
    }
    return false;
}

/* A sentence for people, kept out of JSON's way. */
static void remark(const scan_run *run, const char *text)
{
    g_autofree char *printable = text_printable(text);
    if (run->arguments->common.json || console_is_broken())
        console_error("%s", printable);
    else
        console_print("%s\n", printable);
}

static bool close_report(scan_run *run, bool complete)
{
    const char *folder = report_folder(run->report);
    g_autofree char *where = g_strdup_printf(
        "Results%s are in %s%s", complete ? "" : " so far", folder,
        g_str_equal(folder, run->arguments->out_folder) ? "" : " (nothing is overwritten)");
    alight_error error;
    if (report_close(run->report, complete, &error) != ALIGHT_OK) {
        console_error("%s", error.message);
        return false;
    }
    if (run->frames > 0)
        remark(run, where);
    if (run->sites_off_the_map > 0)
        remark(run, "Sites without a GPS position are listed in sites.geojson, but a map cannot "
                    "show them.");
    return true;
}

static int scan(const scan_arguments *arguments)
{
    const char *const *inputs = (const char *const *)arguments->inputs;
    scan_run run = {.arguments = arguments};
    alight_error error;
    alight_status status = source_open(inputs, (int)g_strv_length(arguments->inputs),
                                       &arguments->source, &run.source, &error);
    if (status == ALIGHT_OK && arguments->out_folder)
        status = report_open(arguments->out_folder, inputs, arguments->common.threads, &run.report,
                             &error);
    if (status != ALIGHT_OK)
        console_error("%s", error.message);

    const bool complete = status == ALIGHT_OK && scan_frames(&run);
    console_hide_progress();
    scan_table_end(&run.table, run.refusals);
    const bool saved = !run.report || close_report(&run, complete);
    source_close(run.source);
    alight_scanner_destroy(run.scanner);
    g_free(run.refused_path);
    if (!complete && signals_want_stop()) {
        console_error("stopped before the end of the input");
        signals_pass_on();
    }
    return complete && saved && run.refusals == 0 ? EXIT_DONE : EXIT_FAILED;
}

int command_scan(char **argv)
{
    scan_arguments arguments;
    int status = EXIT_USAGE;
    if (scan_arguments_parse(argv, &arguments))
        status = arguments.common.answered ? EXIT_DONE : scan(&arguments);
    scan_arguments_clear(&arguments);
    return status;
}
