/* What every command does alike: help, version, a terminal, a closed pipe, Ctrl-C. */
#include "cli/program.h"
#include "dataset/fixtures.h"

#include <pty.h>
#include <signal.h>
#include <unistd.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, enter, scratch_leave)

static const struct {
    const char *name, *short_job;
} commands[] = {
    {"scan", "in --fov 70"},
    {"detect", "in"},
    {"land", "--replay short.jsonl"},
    {"fly", "--trial 0 --world corridor --target flag --max-flight 1 --size 160x120"},
    {"eval", "--truth a.csv"},
    {"sweep", "--character hiker --pose standing --sun 40 --height 5 --radius 5 --bearing 0 "
              "--size 96x96 --out swept"},
    {"synth", "slabs --count 1 --size 96x96 --out slabs"},
    {"label", "in --dem dem.tif --out labelled"},
    {"convert", "a.csv --to coco --out coco"},
#if ALIGHT_TRAIN
    {"train", "--list"},
#endif
};

/* A flight log of its first event, so many times, and its first step. */
static void write_log(const char *path, int events)
{
    g_autofree char *kept = file_contents(ALIGHT_KEPT_LOG);
    g_auto(GStrv) lines = g_strsplit(kept, "\n", 5);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i <= events; i++)
        g_string_append_printf(text, "%s\n", lines[i > 0]);
    put_file(path, g_string_append_c(g_string_append(text, lines[3]), '\n')->str);
}

static int enter(void **state)
{
    if (scratch_enter(state))
        return -1;
    write_site_photo("in/a.jpg", 0, 480, NULL);
    write_log("short.jsonl", 1);
    write_level_dem("dem.tif", 400);
    put_file("a.csv", "image,class,left,top,w,h\nin/a.jpg,person,1,2,3,4\n");
    return 0;
}

static GSubprocess *start_command(size_t index, const char *arguments, surroundings around)
{
    g_autofree char *line = g_strjoin(" ", commands[index].name, arguments, NULL);
    print_message("alight %s\n", line);
    return start(line, around);
}

TEST(each_has_help_with_examples_and_a_version)
{
    g_autofree char *overview = g_strdup(run("--help")->out);
    g_auto(GStrv) rows = g_regex_split_simple("(?m)^  [a-z]+  ", overview, 0, 0);
    assert_int_equal(g_strv_length(rows) - 1, G_N_ELEMENTS(commands) + !ALIGHT_TRAIN);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *example = g_strconcat("Examples:\n  alight ", commands[i].name, " ", NULL);
        const outcome *ran = finish(start_command(i, "--help", (surroundings){0}));
        expect_text(ran->out, example);
        assert_string_equal(ran->err, "");
        assert_int_equal(ran->status, 0);
        ran = finish(start_command(i, "--version", (surroundings){0}));
        assert_string_equal(ran->out, "alight " ALIGHT_VERSION "\n");
        assert_int_equal(ran->status, 0);
    }
}

TEST(none_shows_colour_on_a_terminal)
{
    assert_true(g_setenv("NO_COLOR", "1", TRUE) && g_setenv("TERM", "xterm-256color", TRUE));
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        int screen = -1, terminal = -1;
        assert_int_equal(openpty(&screen, &terminal, NULL, NULL, NULL), 0);
        GSubprocess *child = start_command(
            i, commands[i].short_job, (surroundings){.terminal = terminal, .output = terminal});
        close(terminal);
        g_autoptr(GString) shown = g_string_new(NULL);
        for (char byte = 0; read(screen, &byte, 1) == 1;)
            g_string_append_c(shown, byte);
        close(screen);
        if (finish(child)->status != 0 || shown->len == 0 || strchr(shown->str, '\033'))
            fail_msg("%s", shown->str);
    }
}

TEST(a_closed_pipe_ends_each_quietly_with_status_1)
{
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        close(ends[0]);
        const outcome *ran =
            finish(start_command(i, commands[i].short_job, (surroundings){.output = ends[1]}));
        close(ends[1]);
        assert_null(strstr(ran->err, "standard output"));
        assert_int_equal(ran->status, 1);
    }
}

/* Sends Ctrl-C once the job has made the folder `room`. */
static void interrupt(const char *long_job)
{
    GSubprocess *child = start(long_job, (surroundings){0});
    while (!g_file_test("room", G_FILE_TEST_EXISTS) && g_subprocess_get_identifier(child))
        g_usleep(1000);
    g_subprocess_send_signal(child, SIGINT);
    const outcome *ran = finish(child);
    expect_text(ran->err, "stopped");
    assert_int_equal(ran->status, -SIGINT);
}

/* scan, land, fly, sweep, synth and train have more to keep, and tests of their own. */
TEST(ctrl_c_stops_a_long_job_and_leaves_nothing_half_done)
{
    g_autoptr(GString) rows = g_string_new("image,class,left,top,w,h\n");
    for (int i = 0; i < 20000; i++) {
        g_autofree char *path = g_strdup_printf("in/%d.jpg", i);
        assert_int_equal(link("in/a.jpg", path), 0);
        g_string_append_printf(rows, "%s,person,1,2,3,4\n", path);
    }
    put_file("many.csv", rows->str);
    const char *const staged[] = {"convert many.csv --to voc --out room/o",
                                  "eval --truth many.csv --out room/o",
                                  "label in --dem dem.tif --no-motion --out room/o"};
    for (size_t i = 0; i < G_N_ELEMENTS(staged); i++) {
        interrupt(staged[i]);
        assert_int_equal(rmdir("room"), 0);
    }
    interrupt("detect in --out room");
    assert_false(g_file_test("room/predictions.jsonl", G_FILE_TEST_EXISTS));
}

TEST(ctrl_c_stops_a_replay)
{
    write_log("long.jsonl", 20000); /* more than a pipe holds, so that it cannot end first */
    GSubprocess *child = start("land --replay long.jsonl", (surroundings){0});
    await_line(child);
    g_subprocess_send_signal(child, SIGINT);
    const outcome *ran = finish(child);
    assert_int_equal(ran->status, -SIGINT);
    assert_true(count_lines(ran->out) < 19000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_has_help_with_examples_and_a_version),
        SCRATCH_TEST(none_shows_colour_on_a_terminal),
        SCRATCH_TEST(a_closed_pipe_ends_each_quietly_with_status_1),
        SCRATCH_TEST(ctrl_c_stops_a_long_job_and_leaves_nothing_half_done),
        SCRATCH_TEST(ctrl_c_stops_a_replay)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
