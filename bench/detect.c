/* Usage: bench_detect MODEL MIN_SCORE PHOTO...
 *
 * Does what `alight detect --json` does, on one thread. For each photo it prints the time spent
 * outside the image decoder: without ONNX Runtime's Run, which it times by standing in for the
 * runtime's table of functions, and with it. */
#include "input/source.h"
#include "report/record.h"
#include "stopwatch.h"
#include <alight/model.h>

#include <glib.h>
#include <onnxruntime_c_api.h>

static cost spent, running;
static const OrtApi *real_api;

static OrtStatus *timed_run(OrtSession *session, const OrtRunOptions *options,
                            const char *const *input_names, const OrtValue *const *inputs,
                            size_t input_count, const char *const *output_names,
                            size_t output_count, OrtValue **outputs)
{
    mark(&running, -1);
    OrtStatus *result = real_api->Run(session, options, input_names, inputs, input_count,
                                      output_names, output_count, outputs);
    mark(&running, 1);
    return result;
}

static const OrtApi *get_api(uint32_t version)
{
    static OrtApi api;
    api = *real_api;
    api.Run = timed_run;
    return version == ORT_API_VERSION ? &api : NULL;
}

/* The linker's --wrap joins these two to their names. */
const OrtApiBase *real_api_base(void) __asm__("__real_OrtGetApiBase");
const OrtApiBase *wrapped_api_base(void) __asm__("__wrap_OrtGetApiBase");

const OrtApiBase *wrapped_api_base(void)
{
    static OrtApiBase base = {.GetApi = get_api};
    base.GetVersionString = real_api_base()->GetVersionString;
    real_api = real_api_base()->GetApi(ORT_API_VERSION);
    return &base;
}

static bool time_frames(alight_model *model, frame_source *source, FILE *sink, alight_error *error)
{
    printf("cpu_ms,wall_ms,whole_cpu_ms,whole_wall_ms,objects\n");
    source_frame input;
    source_event event = SOURCE_END;
    while ((event = source_next(source, &input, error)) == SOURCE_FRAME) {
        detect_record record = {.input = &input};
        spent = running = (cost){0};
        mark(&spent, -1);
        if (alight_model_detect(model, &input.colour, &record.objects, &record.object_count, error))
            return false;
        record.details = alight_model_details(model);
        json_t *line = record_detect_json(&record);
        g_autofree char *text = json_dumps(line, RECORD_JSON_FLAGS);
        const bool written = fputs(text, sink) >= 0 && fflush(sink) == 0;
        json_decref(line);
        mark(&spent, 1);
        if (!written)
            return false;
        printf("%f,%f,%f,%f,%d\n", spent.cpu_ms - running.cpu_ms, spent.wall_ms - running.wall_ms,
               spent.cpu_ms, spent.wall_ms, record.object_count);
    }
    return event == SOURCE_END;
}

int main(int argc, char **argv)
{
    alight_error error = {"give a model, a score and photos"};
    FILE *sink = argc > 3 ? fopen("/dev/null", "we") : NULL;
    alight_model_options options = alight_model_defaults();
    options.min_score = sink ? g_ascii_strtod(argv[2], NULL) : 0;
    const source_options pixels = {.fov_deg = NAN, .pixels_only = true, .threads = 1};
    alight_model *model = NULL;
    frame_source *source = NULL;
    const bool done =
        sink && !alight_model_open(argv[1], &options, &model, &error) &&
        !source_open((const char *const *)argv + 3, argc - 3, &pixels, &source, &error) &&
        time_frames(model, source, sink, &error);
    if (!done)
        g_printerr("bench_detect: %s\n", error.message);
    if (sink)
        (void)fclose(sink);
    source_close(source);
    alight_model_close(model);
    return !done;
}
