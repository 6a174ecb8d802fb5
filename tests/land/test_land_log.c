/* The flight log, and its replay by the real program. */
#include "cli/program.h"
#include "mission/fields.h"
#include "mission/flight_log.h"
#include "mission/journal.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)
enum { STEPS = 60, ALTERED_STEP = 40, KEPT_STEPS = 26 };

/* A blind vehicle that is given control after a second. The caller frees the path. */
static char *log_flight(const char *folder, bool altered)
{
    alight_guide_options options = alight_guide_defaults();
    options.control = true;
    options.max_hold_s = 1.0; /* a replay with the default would differ */
    const alight_options limits = alight_options_defaults();
    alight_guide *guide = NULL;
    assert_int_equal(alight_guide_create(&options, &limits, &guide, NULL), ALIGHT_OK);
    flight_log *log = flight_log_open(folder, &options, &limits);
    alight_guide_input input = {.vehicle = alight_vehicle_unknown()};
    alight_vehicle *vehicle = &input.vehicle;
    for (int i = 0; i < STEPS; i++) {
        input.time_s = 1000.0 + i / 20.0;
        vehicle->attitude_time_s = vehicle->position_time_s = vehicle->mode_time_s = input.time_s;
        vehicle->roll_deg = vehicle->pitch_deg = vehicle->yaw_deg = sin(i);
        vehicle->north_m = vehicle->east_m = vehicle->down_m = -10.0 + 0.1 * cos(i);
        vehicle->north_mps = vehicle->east_mps = vehicle->down_mps = 0.0;
        vehicle->armed = true;
        vehicle->on_ground = false;
        vehicle->mode = i < 20 ? ALIGHT_MODE_OTHER : ALIGHT_MODE_OFFERED;
        alight_guide_output output = alight_guide_step(guide, &input);
        if (altered && i == ALTERED_STEP)
            output.command = ALIGHT_COMMAND_LAND;
        flight_log_step(log, &input, &output);
    }
    char *path = g_strdup(flight_log_path(log));
    assert_true(flight_log_close(log, NULL));
    alight_guide_destroy(guide);
    return path;
}

static json_t *replay(const char *path, int status)
{
    g_autofree char *arguments = g_strdup_printf("land --json --replay '%s'", path);
    const outcome *ran = run(arguments);
    assert_string_equal(ran->err, "");
    assert_int_equal(ran->status, status);
    json_auto_t *lines = parse_lines(ran->out);
    return json_incref(json_array_get(lines, json_array_size(lines) - 1));
}

static GString *logged_text(void)
{
    g_autofree char *path = log_flight("texts", false), *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_string_new(text);
}

static const char *save(const GString *text)
{
    assert_true(g_file_set_contents("saved.jsonl", text->str, (gssize)text->len, NULL));
    return "saved.jsonl";
}

TEST(numbers_come_back_to_the_bit)
{
    const alight_field field = {"value", 0, ALIGHT_FIELD_DOUBLE};
    const double values[] = {0.1,      1.0 / 3,   -0.0, 5e-324, 1234567.123456789,
                             INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        json_auto_t *written = fields_number_json(values[i]);
        char *text = json_dumps(written, JSON_ENCODE_ANY);
        json_auto_t *read = json_loads(text, JSON_DECODE_ANY, NULL);
        free(text);
        double value = 7.0;
        assert_true(field_set(&field, read, &value));
        assert_memory_equal(&value, &values[i], sizeof value);
    }
}

TEST(a_flight_replays_and_a_difference_is_placed)
{
    g_autofree char *true_path = log_flight("logs", false),
                    *altered_path = log_flight("logs", true);
    json_auto_t *same = replay(true_path, 0), *other = replay(altered_path, 1);
    assert_int_equal(number_at(same, "steps"), STEPS);
    assert_int_equal(number_at(same, "missing_fields"), 0);
    assert_int_equal(number_at(other, "differing_steps"), 1);
    assert_int_equal(number_at(json_object_get(other, "first_difference"), "line"),
                     ALTERED_STEP + 2);
    g_autofree char *arguments = g_strconcat("land --replay ", altered_path, NULL);
    expect_text(run(arguments)->out, "2.00 s in:\n  command was \"land\", and is now");
}

TEST(no_earlier_log_is_replaced)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    assert_int_equal(g_mkdir_with_parents("taken", 0777), 0);
    for (int second = 0; second < 120; second++) {
        g_autoptr(GDateTime) then = g_date_time_add_seconds(now, second);
        g_autofree char *steps = g_date_time_format(then, "taken/%Y%m%dT%H%M%SZ.jsonl");
        g_autofree char *packets = g_date_time_format(then, "taken/%Y%m%dT%H%M%SZ-2.tlog");
        assert_true(
            g_file_set_contents_full(steps, "old", -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL) &&
            g_file_set_contents_full(packets, "old", -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
    }
    g_autofree char *before = fingerprint("taken"), *path = log_flight("taken", false);
    assert_true(g_str_has_suffix(path, "Z-3.jsonl"));
    g_autofree char *packets = g_strdup_printf("%.*stlog", (int)strlen(path) - 5, path);
    assert_true(unlink(path) == 0 && unlink(packets) == 0);
    g_autofree char *after = fingerprint("taken");
    assert_string_equal(before, after);
}

TEST(a_log_that_a_power_cut_ended_replays_up_to_there)
{
    g_autoptr(GString) text = logged_text();
    g_string_truncate(text, text->len - 30);
    json_auto_t *torn = replay(save(text), 0);
    assert_int_equal(number_at(torn, "steps"), STEPS - 1);
    assert_true(json_is_true(json_object_get(torn, "cut_short")));
    for (int i = 0; i < 200000; i++)
        g_string_append_c(text, '\0');
    json_auto_t *padded = replay(save(text), 0);
    assert_int_equal(number_at(padded, "steps"), STEPS - 1);
}

TEST(a_log_that_an_editor_saved_replays)
{
    g_autoptr(GString) text = logged_text();
    g_string_replace(text, "\n", "\r\n\r\n", 0);
    json_auto_t *result = replay(save(g_string_prepend(text, "\uFEFF")), 0);
    assert_int_equal(number_at(result, "steps"), STEPS);
}

TEST(a_damaged_log_gets_one_line)
{
    const char *const cases[][3] = {{"\"version\":1", "\"version\":2", "update Alight"},
                                    {"alight-flight", "other", "not a flight log"},
                                    {"\"state\"", "\"other\"", "line 1 is damaged"},
                                    {"[1000.5,", "[", "line 12 is damaged"},
                                    {"[1000.5,", "[\"soon\",", "line 12 is damaged"},
                                    {"[1000.5,", "[999,", "line 12 is damaged"},
                                    {"[1000.5,", "\n", "line 12 is damaged"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = logged_text();
        assert_int_equal(g_string_replace(text, cases[i][0], cases[i][1], 1), 1);
        save(text);
        const outcome *ran = run("land --replay saved.jsonl");
        expect_text(ran->err, "saved.jsonl: ");
        expect_text(ran->err, cases[i][2]);
        assert_int_equal(count_lines(ran->err), 1);
        assert_int_equal(ran->status, 1);
    }
}

/* Never make this file again. A later guide may decide otherwise, but must read all of it. */
TEST(a_log_of_version_1_still_opens)
{
    const outcome *ran = run("land --json --replay '" ALIGHT_KEPT_LOG "'");
    assert_string_equal(ran->err, "");
    expect_text(ran->out, "Guiding: ");
    json_auto_t *lines = parse_lines(ran->out);
    const json_t *result = json_array_get(lines, json_array_size(lines) - 1);
    assert_int_equal(number_at(result, "steps"), KEPT_STEPS);
    assert_true(json_is_false(json_object_get(result, "cut_short")));
}

enum { BLOCK_INTS = 1024, BLOCKS = 10000 };

typedef struct {
    FILE *stream;
    int blocks;
    bool has_gap;
} slow_disk;

static void *read_blocks(void *data)
{
    slow_disk *disk = data;
    int block[BLOCK_INTS];
    while (fread(block, sizeof block, 1, disk->stream) == 1)
        disk->has_gap = block[0] != disk->blocks++ || disk->has_gap;
    return NULL;
}

/* A pipe that nobody reads stands for the disk. */
TEST(a_disk_that_hangs_holds_nobody_up_and_leaves_no_gap)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    journal *file = journal_open(ends[1]);
    int block[BLOCK_INTS] = {0};
    for (block[0] = 0; block[0] < BLOCKS; block[0]++)
        assert_int_equal(fwrite(block, sizeof block, 1, journal_stream(file)), 1);
    assert_int_equal(journal_fault(file), ENOBUFS);
    slow_disk disk = {.stream = fdopen(ends[0], "rb")};
    GThread *reader = g_thread_new("disk", read_blocks, &disk);
    assert_int_equal(journal_close(file), ENOBUFS);
    g_thread_join(reader);
    assert_true(disk.blocks > BLOCKS / 4 && !disk.has_gap);
    assert_int_equal(fclose(disk.stream), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_come_back_to_the_bit),
        cmocka_unit_test(a_flight_replays_and_a_difference_is_placed),
        cmocka_unit_test(no_earlier_log_is_replaced),
        cmocka_unit_test(a_log_that_a_power_cut_ended_replays_up_to_there),
        cmocka_unit_test(a_log_that_an_editor_saved_replays),
        cmocka_unit_test(a_damaged_log_gets_one_line),
        cmocka_unit_test(a_log_of_version_1_still_opens),
        cmocka_unit_test(a_disk_that_hangs_holds_nobody_up_and_leaves_no_gap)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
