#include "cli/land_output.h"

#include "cli/arguments.h"
#include "cli/console.h"
#include "mission/fields.h"
#include "report/record.h"
#include "report/text.h"

/* Free it with g_free. */
static char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text_printable(text ? text : "");
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void print_json(const json_t *value)
{
    console_print_json(json_deep_copy(value), RECORD_JSON_FLAGS);
}

void land_print_logged(void *context, const json_t *event)
{
    const common_arguments *common = context;
    g_autofree char *kind = text_at(event, "event"), *text = text_at(event, "text");
    g_autofree char *clock = text_clock(fmin(fmax(number_at(event, "time_s"), 0.0), 1e8));
    if (common->json)
        print_json(event);
    else
        console_print("%8s  %-8s %s\n", clock, kind, text);
}

void land_print_event(void *context, const json_t *event)
{
    const common_arguments *common = context;
    g_autofree char *kind = text_at(event, "event"), *text = text_at(event, "text");
    const bool addresses_user = g_str_equal(kind, "start") || g_str_equal(kind, "prompt");
    if (common->json || !addresses_user)
        land_print_logged(context, event);
    if (addresses_user && common->json)
        console_note(text);
    else if (addresses_user)
        console_print("%s\n", text);
}

void land_print_flight(const json_t *summary, bool json)
{
    if (json) {
        print_json(summary);
        return;
    }
    g_autofree char *text = text_at(summary, "text"), *log = text_at(summary, "log");
    console_print("%s\n%.0f frames scanned and %.0f dropped; the longest gap between steps was "
                  "%.0f ms.\n",
                  text, number_at(summary, "frames_scanned"), number_at(summary, "frames_dropped"),
                  1000.0 * number_at(summary, "longest_step_gap_s"));
    if (*log)
        console_print("The log is %s, with a .tlog beside it.\n", log);
}

void land_print_check(const json_t *summary, bool json)
{
    if (json) {
        print_json(summary);
        return;
    }
    const json_t *findings = json_object_get(summary, "findings");
    console_print("\n");
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        g_autofree char *verdict = text_at(finding, "verdict"), *topic = text_at(finding, "topic");
        g_autofree char *text = text_at(finding, "text");
        console_print("%-9s %-17s %s\n", verdict, topic, text);
    }
    console_print("\n%s\n", json_is_true(json_object_get(summary, "passed"))
                                ? "The check passed."
                                : "The check failed: change what is wrong, and run it again.");
}

static void print_difference(const json_t *difference)
{
    const size_t flags = JSON_ENCODE_ANY | JSON_REAL_PRECISION(9);
    char *recorded = json_dumps(json_object_get(difference, "recorded"), flags);
    char *replayed = json_dumps(json_object_get(difference, "replayed"), flags);
    g_autofree char *field = text_at(difference, "field");
    console_print("  %s was %s, and is now %s\n", field, recorded, replayed);
    free(recorded);
    free(replayed);
}

void land_print_replay(const replay_result *result, bool json)
{
    if (json) {
        json_t *first =
            result->differing_steps == 0
                ? json_null()
                : json_pack("{sI so sO}", "line", (json_int_t)result->line, "time_s",
                            fields_number_json(result->time_s), "fields", result->differences);
        console_print_json(json_pack("{ss sI sI so ss si sb}", "event", "replay", "steps",
                                     (json_int_t)result->steps, "differing_steps",
                                     (json_int_t)result->differing_steps, "first_difference", first,
                                     "recorded_by", result->recorded_by, "missing_fields",
                                     result->missing_fields, "cut_short", result->cut_short),
                           RECORD_JSON_FLAGS);
        return;
    }
    if (result->cut_short)
        console_print("The log stops before the end of its flight.\n");
    if (result->missing_fields > 0)
        console_print("It lacks %d of the guide's inputs, which keep their defaults.\n",
                      result->missing_fields);
    if (result->differing_steps == 0) {
        console_print("All %ld steps replay to the same decisions.\n", result->steps);
        return;
    }
    g_autofree char *version = text_printable(result->recorded_by);
    console_print(
        "%ld of %ld steps differ from Alight %s's. The first is on line %ld, %.2f s in:\n",
        result->differing_steps, result->steps, version, result->line, result->time_s);
    for (size_t i = 0; i < json_array_size(result->differences); i++)
        print_difference(json_array_get(result->differences, i));
}
