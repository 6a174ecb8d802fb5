/* `alight scan`: frames from the source, through the scanner, to the outputs. */
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/frame_loop.h"
#include "cli/scan_arguments.h"
#include "cli/scan_models.h"
#include "cli/scan_table.h"
#include "report/report.h"

typedef struct {
    const scan_arguments *arguments;
    frame_loop loop;
    alight_options options; /* the arguments' limits, and the models */
    alight_scanner *scanner;
    scan_report *report; /* or NULL */
    scan_table table;
    long sites_off_the_map;
    bool has_sites, flight_has_frames;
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

    scan_record record = {.index = run->loop.frames++,
                          .elapsed_s = input->frame.pose.time_s - run->flight_began_s,
                          .input = input,
                          .result = result,
                          .source = run->loop.source};
    record_locate(&record, result->has_site ? &result->site.place : NULL, &record.lat_deg,
                  &record.lon_deg);
    run->has_sites = run->has_sites || result->has_site;
    run->sites_off_the_map += result->has_site && isnan(record.lat_deg);

    if (run->arguments->common.json)
        console_print_json(record_json(&record), RECORD_JSON_FLAGS);
    else
        scan_table_add(&run->table, &record);
    return run->report ? report_add(run->report, &record, run->scanner, error) : ALIGHT_OK;
}

static alight_status scan_frame(void *context, source_frame *input, alight_error *error)
{
    scan_run *run = context;
    if (input->starts_flight || !run->scanner) {
        alight_scanner_destroy(run->scanner);
        run->flight_has_frames = false;
        const alight_status status = alight_scanner_create(&run->options, &run->scanner, error);
        if (status != ALIGHT_OK)
            return status;
    }
    if (run->arguments->source.full_colour)
        input->frame.colour = input->colour;
    alight_result result;
    if (alight_scanner_scan(run->scanner, &input->frame, &result, error) == ALIGHT_OK)
        return publish(run, input, &result, error);
    if (g_strcmp0(run->refused_path, input->path) != 0) {
        console_error("%s: %s", input->path, error->message);
        run->loop.refusals++;
        g_free(run->refused_path);
        run->refused_path = g_strdup(input->path);
    }
    return ALIGHT_OK;
}

static bool close_report(scan_run *run, bool complete)
{
    g_autofree char *where =
        frame_loop_where(report_folder(run->report), run->arguments->out_folder, complete);
    alight_error error;
    if (report_close(run->report, complete, &error) != ALIGHT_OK) {
        console_error("%s", error.message);
        return false;
    }
    if (run->loop.frames > 0)
        frame_loop_remark(&run->loop, where);
    if (run->sites_off_the_map > 0)
        frame_loop_remark(
            &run->loop,
            "Sites without a GPS position are listed in sites.geojson, but a map cannot "
            "show them.");
    return true;
}

static int scan(const scan_arguments *arguments)
{
    const char *const *inputs = (const char *const *)arguments->inputs;
    scan_run run = {
        .arguments = arguments, .loop.json = arguments->common.json, .options = arguments->limits};
    alight_error error;
    alight_status status = scan_models_open(&arguments->models, false, &run.options, &error);
    if (status == ALIGHT_OK)
        status = source_open(inputs, (int)g_strv_length(arguments->inputs), &arguments->source,
                             &run.loop.source, &error);
    if (status == ALIGHT_OK && arguments->out_folder)
        status = report_open(arguments->out_folder, inputs, arguments->common.threads, &run.report,
                             &error);
    if (status != ALIGHT_OK)
        console_error("%s", error.message);

    const bool complete = status == ALIGHT_OK && frame_loop_run(&run.loop, scan_frame, &run);
    console_hide_progress();
    scan_table_end(&run.table, run.loop.refusals);
    g_autofree char *shortfall = run.has_sites ? scan_models_shortfall(&run.options, false) : NULL;
    if (shortfall)
        frame_loop_remark(&run.loop, shortfall);
    const bool saved = !run.report || close_report(&run, complete);
    source_close(run.loop.source);
    alight_scanner_destroy(run.scanner);
    g_free(run.refused_path);
    scan_models_close(&run.options);
    return frame_loop_status(&run.loop, complete, saved);
}

int command_scan(char **argv)
{
    scan_arguments arguments;
    int status = scan_arguments_parse(argv, &arguments);
    if (status == EXIT_DONE && !arguments.common.answered)
        status = scan(&arguments);
    scan_arguments_clear(&arguments);
    return status;
}
