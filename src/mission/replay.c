#include "mission/replay.h"

#include "input/files.h"
#include "mission/fields.h"
#include "mission/flight_log.h"

#include <errno.h>
#include <math.h>

enum { MAX_LINE_BYTES = 1 << 16 };

typedef struct {
    FILE *stream;
    char text[MAX_LINE_BYTES];
    long line;
    GPtrArray *inputs, *outputs; /* each column's alight_field; NULL for one that is no more */
    alight_guide *guide;
    double first_s, last_s;
    replay_result *result;
} replay;

static alight_status refuse_line(const replay *run, alight_error *error)
{
    return REFUSE(error, "line %ld is damaged; copy the log again from the vehicle", run->line);
}

/* A power cut leaves half a line, or zeros. */
static bool only_zeros_follow(FILE *stream)
{
    int byte = 0;
    while (byte == 0)
        byte = getc(stream);
    return byte == EOF;
}

/* *value is NULL at the end. */
static alight_status read_line(replay *run, json_t **value, alight_error *error)
{
    *value = NULL;
    while (fgets(run->text, sizeof run->text, run->stream)) {
        const bool marked = run->line++ == 0 && g_str_has_prefix(run->text, "\uFEFF");
        const char *text = run->text + (marked ? 3 : 0);
        const bool whole = strchr(text, '\n') != NULL;
        if (whole && !text[strspn(text, " \t\r\n")])
            continue;
        if (!whole && strlen(run->text) == sizeof run->text - 1)
            return REFUSE(error, "line %ld is over 64 kB long; give the log as it was written",
                          run->line);
        *value = json_loads(text, 0, NULL);
        return *value || (!whole && only_zeros_follow(run->stream)) ? ALIGHT_OK
                                                                    : refuse_line(run, error);
    }
    return ferror(run->stream)
               ? REFUSE(error, "cannot be read (%s); copy it again", g_strerror(errno))
               : ALIGHT_OK;
}

static bool read_settings(replay *run, const json_t *object, const alight_field *fields,
                          void *values)
{
    for (; fields->name; fields++) {
        const json_t *value = json_object_get(object, fields->name);
        run->result->missing_fields += !value;
        if (value && !field_set(fields, value, values))
            return false;
    }
    return json_is_object(object);
}

static GPtrArray *read_columns(const json_t *names, const alight_field *fields)
{
    GPtrArray *columns = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(names); i++)
        g_ptr_array_add(columns,
                        (void *)fields_find(fields, json_string_value(json_array_get(names, i))));
    return columns;
}

static bool has_column(GPtrArray *columns, const alight_field *field)
{
    return field && g_ptr_array_find(columns, field, NULL);
}

static alight_status read_header(replay *run, alight_error *error)
{
    json_auto_t *header = NULL;
    (void)read_line(run, &header, NULL);
    if (g_strcmp0(json_string_value(json_object_get(header, "format")), FLIGHT_LOG_FORMAT) != 0)
        return REFUSE(error, "is not a flight log; give the .jsonl file that `alight land` wrote");
    if (file_check_version("a flight log", json_number_value(json_object_get(header, "version")),
                           FLIGHT_LOG_VERSION, error))
        return ALIGHT_BAD_INPUT;
    const char *by = json_string_value(json_object_get(header, "alight"));
    g_strlcpy(run->result->recorded_by, by && g_str_is_ascii(by) ? by : "unknown",
              sizeof run->result->recorded_by);

    run->inputs = read_columns(json_object_get(header, "in"), alight_guide_input_fields());
    run->outputs = read_columns(json_object_get(header, "out"), alight_guide_output_fields());
    for (const alight_field *field = alight_guide_input_fields(); field->name; field++)
        run->result->missing_fields += !has_column(run->inputs, field);
    alight_guide_options options = alight_guide_defaults();
    alight_options limits = alight_options_defaults();
    if (!has_column(run->outputs, fields_find(alight_guide_output_fields(), "state")) ||
        !read_settings(run, json_object_get(header, "options"), alight_guide_option_fields(),
                       &options) ||
        !read_settings(run, json_object_get(header, "limits"), alight_guide_limit_fields(),
                       &limits))
        return refuse_line(run, error);
    return alight_guide_create(&options, &limits, &run->guide, error);
}

static bool read_row(const json_t *row, const GPtrArray *columns, void *values)
{
    if (json_array_size(row) != columns->len)
        return false;
    for (guint i = 0; i < columns->len; i++)
        if (columns->pdata[i] && !field_set(columns->pdata[i], json_array_get(row, i), values))
            return false;
    return true;
}

static json_t *shown_json(const alight_field *field, const alight_guide_output *output)
{
    switch (field->offset) {
    case offsetof(alight_guide_output, state):
        return json_string(alight_state_name(output->state));
    case offsetof(alight_guide_output, reason):
        return json_string(alight_reason_name(output->reason));
    case offsetof(alight_guide_output, why):
        return json_string(alight_why_name(output->why));
    case offsetof(alight_guide_output, command):
        return json_string(alight_command_name(output->command));
    default:
        return fields_number_json(field_number(field, output));
    }
}

/* Another processor's mathematical library may round otherwise. */
static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b)) || fabs(a - b) <= 1e-6;
}

static void compare(replay *run, const alight_guide_output *recorded,
                    const alight_guide_output *replayed)
{
    replay_result *result = run->result;
    bool differs = false;
    for (guint i = 0; i < run->outputs->len; i++) {
        const alight_field *field = run->outputs->pdata[i];
        if (!field || is_same(field_number(field, recorded), field_number(field, replayed)))
            continue;
        differs = true;
        if (result->differing_steps == 0)
            json_array_append_new(result->differences,
                                  json_pack("{ss so so}", "field", field->name, "recorded",
                                            shown_json(field, recorded), "replayed",
                                            shown_json(field, replayed)));
    }
    if (differs && result->differing_steps++ == 0) {
        result->line = run->line;
        result->time_s = run->last_s - run->first_s;
    }
}

static bool replay_step(replay *run, const json_t *step)
{
    alight_guide_input input = {.time_s = NAN, .vehicle = alight_vehicle_unknown()};
    alight_guide_output recorded = {0};
    if (!read_row(json_object_get(step, "in"), run->inputs, &input) ||
        !read_row(json_object_get(step, "out"), run->outputs, &recorded) ||
        !isfinite(input.time_s) || input.time_s < run->last_s)
        return false;
    if (run->result->steps++ == 0)
        run->first_s = input.time_s;
    run->last_s = input.time_s;
    const alight_guide_output replayed = alight_guide_step(run->guide, &input);
    compare(run, &recorded, &replayed);
    return true;
}

static alight_status replay_lines(replay *run, void (*on_event)(void *, const json_t *),
                                  void *context, alight_error *error)
{
    for (;;) {
        json_auto_t *value = NULL;
        if (read_line(run, &value, error))
            return ALIGHT_BAD_INPUT;
        if (!value)
            return run->result->steps ? ALIGHT_OK
                                      : REFUSE(error, "holds no step; give a later flight's log");
        const char *event = json_string_value(json_object_get(value, "event"));
        if (!event && !replay_step(run, value))
            return refuse_line(run, error);
        if (g_strcmp0(event, "summary") == 0)
            run->result->cut_short = false;
        else if (event)
            on_event(context, value);
    }
}

alight_status replay_log(const char *path, void (*on_event)(void *context, const json_t *event),
                         void *context, replay_result *result, alight_error *error)
{
    *result = (replay_result){.cut_short = true, .time_s = NAN, .differences = json_array()};
    size_t size_bytes = 0;
    if (file_check(path, &size_bytes, error))
        return file_blame(path, error);
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        REFUSE(error, "cannot be read (%s); check its permissions", g_strerror(errno));
        return file_blame(path, error);
    }
    replay *run = g_new(replay, 1);
    *run = (replay){.stream = stream, .last_s = -INFINITY, .result = result};
    const bool refused = read_header(run, error) || replay_lines(run, on_event, context, error);
    (void)fclose(run->stream);
    g_clear_pointer(&run->inputs, g_ptr_array_unref);
    g_clear_pointer(&run->outputs, g_ptr_array_unref);
    alight_guide_destroy(run->guide);
    g_free(run);
    return refused ? file_blame(path, error) : ALIGHT_OK;
}
