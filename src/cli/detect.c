/* `alight detect`: frames from the source, through one detector, to the outputs. */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/detect_table.h"
#include "cli/frame_loop.h"
#include "cli/model_arguments.h"
#include "input/files.h"
#include "report/annotate.h"
#include "report/results.h"

#include <errno.h>

static const char summary[] =
    "Finds surfaces with their slopes, people, pads with their centres, and flags in\n"
    "each frame; or with --model, whatever another ONNX detector finds.\n"
    "INPUT is a photo (JPEG, PNG, TIFF), a folder of photos, a video, a V4L2 device\n"
    "or an RTSP address.\n"
    "Layouts: yolov3 (also Tiny), retinanet, yolov5, yolov7, yolov7-tiny, yolov8,\n"
    "yolo11, yolo26, yolox, ssd, alight. Files from `alight train` or Ultralytics need none.";

static const char examples[] =
    "Examples:\n"
    "  alight detect photos/ --out out\n"
    "  alight detect flight.mp4 --tile off                            faster\n"
    "  alight detect flight.mp4 --model yolox_nano.onnx --layout yolox --json\n"
    "  alight detect DJI_0042.JPG --model yolo11n.onnx --tile 640     small people\n"
    "  alight detect photos/ --model template --template pad.png\n\n"
    "Exit status: 0 done, 1 failed or some input was refused, 2 wrong usage.";

typedef struct {
    common_arguments common;
    model_arguments models;
    char **inputs, *out_folder;
} detect_arguments;

typedef struct {
    frame_loop loop;
    detector *finder;
    detect_table table;
    results_folder results; /* without a path if there is no --out */
} detect_run;

static alight_status save_frame(detect_run *run, const detect_record *record, json_t *line,
                                alight_error *error)
{
    const outfile *list = &run->results.list;
    if (json_dumpf(line, list->stream, RECORD_JSON_FLAGS) != 0 || fputc('\n', list->stream) == EOF)
        return file_unwritable(list->path, g_strerror(errno), error);
    return results_add(&run->results, record->input, record->input->frame.pose.time_s,
                       annotate_objects(record), error);
}

static alight_status detect_frame(void *context, source_frame *input, alight_error *error)
{
    detect_run *run = context;
    detect_record record = {.index = run->loop.frames, .input = input};
    alight_status status =
        detector_run(run->finder, &input->colour, &record.objects, &record.object_count, error);
    if (status != ALIGHT_OK)
        return status;
    record.details = detector_details(run->finder);
    run->loop.frames++;
    json_t *line = run->loop.json || run->results.path ? record_detect_json(&record) : NULL;
    if (run->loop.json)
        console_print_json(json_incref(line), RECORD_JSON_FLAGS);
    else
        detect_table_add(&run->table, &record);
    if (run->results.path)
        status = save_frame(run, &record, line, error);
    json_decref(line);
    return status;
}

static alight_status open_run(detect_run *run, const detect_arguments *arguments,
                              alight_error *error)
{
    const detector_spec *spec = &arguments->models.choices[0].spec;
    run->finder = detector_open(spec, error);
    if (!run->finder)
        return ALIGHT_BAD_INPUT;
    const alight_model_info *info = detector_describe(run->finder);
    model_remark_on_names(spec->model, info);
    detect_table_begin(&run->table, info->class_names, info->class_count);

    const char *const *inputs = (const char *const *)arguments->inputs;
    const int threads = arguments->common.threads;
    const source_options options = {.fov_deg = NAN, .pixels_only = true, .threads = threads};
    const alight_status status = source_open(inputs, (int)g_strv_length(arguments->inputs),
                                             &options, &run->loop.source, error);
    if (status != ALIGHT_OK || !arguments->out_folder)
        return status;
    return results_open(&run->results, arguments->out_folder,
                        (results_request){"detect", "predictions.jsonl", inputs, threads}, error);
}

static bool close_results(detect_run *run, const char *asked_folder, bool complete)
{
    g_autofree char *where = frame_loop_where(run->results.path, asked_folder, complete);
    alight_error error;
    if (results_close(&run->results, complete, &error) != ALIGHT_OK) {
        console_error("%s", error.message);
        return false;
    }
    if (run->loop.frames > 0)
        frame_loop_remark(&run->loop, where);
    return true;
}

static int detect(const detect_arguments *arguments)
{
    detect_run run = {.loop.json = arguments->common.json};
    alight_error error;
    const alight_status status = open_run(&run, arguments, &error);
    if (status != ALIGHT_OK)
        console_error("%s", error.message);
    const bool complete = status == ALIGHT_OK && frame_loop_run(&run.loop, detect_frame, &run);
    console_hide_progress();
    detect_table_end(&run.table, run.loop.refusals);
    const bool saved = !run.results.path || close_results(&run, arguments->out_folder, complete);
    source_close(run.loop.source);
    detector_close(run.finder);
    return frame_loop_status(&run.loop, complete, saved);
}

static const char *find_misuse(const detect_arguments *arguments)
{
    char **models = arguments->models.typed_models;
    if (!arguments->inputs)
        return "no input given; name photos, a folder or a video, or see `alight detect --help`";
    if (models[1])
        return "--model is given twice; detect runs one model at a time";
    if (arguments->out_folder && !*arguments->out_folder)
        return "--out is empty; give a folder";
    return NULL;
}

static int parse_and_detect(char **argv, detect_arguments *arguments)
{
    const GOptionEntry own[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->inputs, NULL, NULL},
        arguments_text("out", &arguments->out_folder, "DIR",
                       "Write annotated pictures and predictions.jsonl"),
        G_OPTION_ENTRY_NULL};
    g_autofree GOptionEntry *options = model_arguments_options(&arguments->models, own, true);
    const command_syntax syntax = {"INPUT...", summary, examples, options};
    if (!arguments_parse(argv, &syntax, &arguments->common))
        return EXIT_USAGE;
    if (arguments->common.answered)
        return EXIT_DONE;
    model_arguments_default(&arguments->models);
    const char *misuse = find_misuse(arguments);
    if (misuse) {
        console_error("%s", misuse);
        return EXIT_USAGE;
    }
    const int status = model_arguments_read(&arguments->models, arguments->common.threads, NULL);
    return status == EXIT_DONE ? detect(arguments) : status;
}

int command_detect(char **argv)
{
    detect_arguments arguments = {0};
    const int status = parse_and_detect(argv, &arguments);
    model_arguments_clear(&arguments.models);
    g_strfreev(arguments.inputs);
    g_free(arguments.out_folder);
    return status;
}
