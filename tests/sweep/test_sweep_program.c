/* `alight sweep` as a user runs it: repeatable, resumable, and careful with folders. */
#include "cli/program.h"
#include "core/checks.h"
#include "sweep/guesser.h"

#include <glib/gstdio.h>

#define MODEL "--model middle.onnx" GUESSER_SETTINGS
#define VIEW " --character hiker --sun 60 --height 4 --radius 4 --size 96x96 "
/* Two worlds, and 180 views with some empty frames. */
#define GRID VIEW "--pose standing,prone --bearing 0:359:4 "
#define SWEEP "sweep " MODEL GRID "--out "
#define TINY VIEW "--pose standing --bearing 0 "

static const alight_box middle = {43.5, 35.5, 9, 26};

static const outcome *end_with(int status, const char *arguments)
{
    const outcome *result = run(arguments);
    if (result->status != status)
        fail_msg("%s: %d: %s", arguments, result->status, result->err);
    return result;
}

static void expect_same_as_one(const char *folder)
{
    g_autofree char *first = fingerprint("one"), *second = fingerprint(folder);
    g_autofree char *unfinished = g_build_filename(folder, ".alight-unfinished", NULL);
    assert_string_equal(first, second);
    assert_false(g_file_test(unfinished, G_FILE_TEST_EXISTS));
}

static void refuse(int status, const char *arguments, const char *words)
{
    const outcome *result = end_with(status, arguments);
    assert_int_equal(count_lines(result->err), 1);
    expect_text(result->err, words);
    assert_string_equal(result->out, "");
}

/* Of the one object that the command prints, or of its first model. */
static double figure_of(const char *arguments, const char *key)
{
    json_t *lines = parse_lines(end_with(0, arguments)->out), *object = json_array_get(lines, 0);
    assert_int_equal(json_array_size(lines), 1);
    const json_t *models = json_object_get(object, "models");
    const double figure = number_at(models ? json_array_get(models, 0) : object, key);
    json_decref(lines);
    return figure;
}

static int make_reference(void **state)
{
    if (scratch_enter(state))
        return -1;
    guesser_save("middle.onnx", 96, middle);
    return run(SWEEP "one --threads 1")->status;
}

static void only_the_papers_preset_rewards_a_guess(G_GNUC_UNUSED void **state)
{
#define CIRCLE "sweep --json " MODEL VIEW "--pose standing --bearing 0:359:4 --out "
    assert_true(figure_of(CIRCLE "paper --preset paper", "ap50") > 0.9);
    assert_true(figure_of(CIRCLE "varied", "ap50") < 0.02);
    const double frames = figure_of(CIRCLE "varied", "frames");
    assert_near(frames, 99, 1);
    assert_near(figure_of(CIRCLE "varied", "people"), 90, 0);
    assert_near(figure_of(CIRCLE "half --preset paper --empty 1", "precision"), 0.5, 0.05);
}

/* From 500 m the person is a third of a pixel, and gets no box. */
static void a_person_too_small_to_show_is_missed(G_GNUC_UNUSED void **state)
{
#define HIGH "sweep " MODEL TINY "--preset paper --height 4,500 --out high "
    const outcome *result = end_with(1, HIGH "--require 'recall>0.5'");
    expect_text(result->out, "finds 50 % of people; it misses most standing people from 500 m up");
    expect_text(result->out, "detection_rate is 0.5000 on 2 views");
    end_with(0, HIGH "--require 'recall>=1,size>=12'");
}

static void a_wide_lens_keeps_the_person_in_the_picture(G_GNUC_UNUSED void **state)
{
    end_with(0, "sweep " MODEL TINY "--bearing 0:359:1 --quality draft --fov 140 --empty 0 "
                "--out wide");
    g_autofree char *log = NULL;
    assert_true(g_file_get_contents("wide/detections.jsonl", &log, NULL, NULL));
    assert_int_equal(count_lines(log), 361);
    assert_null(strstr(log, "\"person\":null"));
}

static void threads_and_ranks_do_not_change_a_byte(G_GNUC_UNUSED void **state)
{
    g_autofree char *files = list_files("one");
    assert_string_equal(files,
                        "curves.csv detections.jsonl figures.csv report.html report.json run.json");
    expect_text(end_with(0, SWEEP "three --threads 3")->err, " frames: about ");
    expect_same_as_one("three");

    g_autofree char *program = g_shell_quote(ALIGHT_PROGRAM);
    g_autofree char *line = g_strdup_printf("-n 2 %s " SWEEP "ranks --threads 2", program);
    const outcome *result = finish(start_under_mpi(line));
    assert_int_equal(result->status, 0);
    assert_int_equal(count_lines(result->out), 2);
    expect_same_as_one("ranks");

    g_autofree char *gated = g_strconcat(line, " --require 'ap50>=0.9'", NULL);
    assert_int_equal(finish(start_under_mpi(gated))->status, 1);
}

/* The path of a part that holds several frames; NULL if there is none. */
static char *find_long_part(const char *folder)
{
    g_autofree char *unfinished = g_build_filename(folder, ".alight-unfinished", NULL);
    g_autoptr(GDir) dir = g_dir_open(unfinished, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(unfinished, name, NULL), *text = NULL;
        if (g_str_has_prefix(name, "frames-") && g_file_get_contents(path, &text, NULL, NULL) &&
            count_lines(text) > 4)
            return g_steal_pointer(&path);
    }
    return NULL;
}

static char *await_part(const char *folder)
{
    char *part = NULL;
    for (int waited_ms = 0; !(part = find_long_part(folder)); waited_ms++) {
        assert_true(waited_ms < 60000);
        g_usleep(1000);
    }
    return part;
}

static void a_killed_sweep_resumes(G_GNUC_UNUSED void **state)
{
    GSubprocess *child = start(SWEEP "killed --threads 1", (surroundings){0});
    g_autofree char *part = await_part("killed"), *text = NULL;
    g_subprocess_send_signal(child, SIGSTOP);
    const bool rival_refused = strstr(run(SWEEP "killed")->err, "another alight sweep is writing");
    g_subprocess_force_exit(child);
    assert_int_equal(finish(child)->status, -SIGKILL);
    assert_true(rival_refused);
    g_autofree char *files = list_files("killed");
    assert_string_equal(files, "run.json");

    /* A write that the kill cut short, and a block that a power cut left blank. */
    const double done = figure_of(SWEEP "killed --estimate --json", "frames_done");
    gsize size = 0;
    assert_true(g_file_get_contents(part, &text, &size, NULL));
    memset(text + 40, 0, 20);
    assert_true(g_file_set_contents(part, text, (gssize)size - 9, NULL));
    assert_near(figure_of(SWEEP "killed --estimate --json", "frames_done"), done - 2, 0);
    expect_text(end_with(0, SWEEP "killed --threads 2")->err, "of them done already: about");
    expect_same_as_one("killed");
}

static void an_interrupted_sweep_says_how_to_go_on(G_GNUC_UNUSED void **state)
{
    GSubprocess *child = start("sweep " MODEL " --size 96x96 --out long", (surroundings){0});
    g_free(await_part("long"));
    g_subprocess_send_signal(child, SIGINT);
    const outcome *result = finish(child);
    assert_int_equal(result->status, -SIGINT);
    expect_text(result->err, "run the same command again");
    g_autofree char *files = list_files("long");
    assert_string_equal(files, "run.json");
}

/* First the log's part is too long, and then only the merged log. */
static void a_full_disk_leaves_nothing_that_looks_whole(G_GNUC_UNUSED void **state)
{
    for (long limit = 20000; limit <= 30000; limit += 10000) {
        const outcome *result = finish(start(SWEEP "full", (surroundings){.limit_bytes = limit}));
        assert_int_equal(result->status, 1);
        expect_text(result->err, "detections.jsonl: cannot be written");
        g_autofree char *files = list_files("full");
        assert_string_equal(files, "run.json");
    }
    end_with(0, SWEEP "full");
    expect_same_as_one("full");
}

static void a_folder_belongs_to_one_sweep(G_GNUC_UNUSED void **state)
{
    g_autofree char *before = fingerprint("one");
    refuse(1, SWEEP "one --seed 2", "differs in \"seed\"");
    refuse(1, SWEEP "one --radius 5", "differs in \"radius_m\"");
    refuse(1, SWEEP "one --preset paper", "differs in \"off_centre\"");
    refuse(1, SWEEP "one --tile 64", "differs in \"models\"");
    refuse(1, SWEEP "one " MODEL, "differs in \"models\"");
    assert_int_equal(g_mkdir("retrained", 0777), 0);
    guesser_save("retrained/middle.onnx", 96, (alight_box){40, 30, 9, 26});
    refuse(1, "sweep --model retrained/middle.onnx" GUESSER_SETTINGS GRID "--out one",
           "differs in \"models\"");
    refuse(1, SWEEP "retrained", "holds other files");
    g_autofree char *after = fingerprint("one");
    assert_string_equal(before, after);
}

static void a_finished_sweep_is_only_reported_again(G_GNUC_UNUSED void **state)
{
#define AGAIN "sweep " MODEL TINY "--preset paper --out again "
    end_with(0, AGAIN);
    const outcome *result = end_with(0, AGAIN "--require 'ap50>=0.9,large-target'");
    expect_text(result->err, "1 frame, 1 of them done already\n");
    expect_text(result->out, "passed");
    result = end_with(1, AGAIN "--require 'ap50>=0.9' --require 'ap50>=0,nadir'");
    expect_text(result->out, "FAILED  ap50>=0,nadir  middle: no frame shows a person there");
    expect_text(result->err, "1 of 2 checks failed");
    json_t *report = load_json("again/report.json");
    assert_true(json_is_false(json_object_get(report, "passed")));
    json_decref(report);
    assert_near(figure_of(AGAIN "--json", "hits"), 1, 0);
    assert_near(figure_of(AGAIN "--json --min-score 0.9", "hits"), 0, 0);

    g_autofree char *text = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents("again/detections.jsonl", &text, &size, NULL));
    assert_true(g_file_set_contents("again/detections.jsonl", text, (gssize)size - 5, NULL));
    expect_text(end_with(1, AGAIN)->err, "detections.jsonl: line 2 is damaged");
    strstr(text, "\"version\":1")[10] = '2';
    assert_true(g_file_set_contents("again/detections.jsonl", text, -1, NULL));
    expect_text(end_with(1, AGAIN)->err, "in version 1");
}

static void an_estimate_writes_nothing(G_GNUC_UNUSED void **state)
{
    const double few_s = figure_of("sweep " MODEL GRID "--estimate --json --out none", "seconds");
    const double many_s =
        figure_of("sweep " MODEL " --preset paper --size 96x96 --estimate --json", "seconds");
    assert_true(few_s > 0 && many_s > few_s);
    assert_false(g_file_test("none", G_FILE_TEST_EXISTS));
}

static void mistakes_are_named_and_leave_nothing(G_GNUC_UNUSED void **state)
{
    refuse(2, "sweep " MODEL, "add --out DIR");
    refuse(2, SWEEP "x --pose flying", "standing, squatting, prone, walking");
    refuse(2, SWEEP "x --preset best", "varied, paper");
    refuse(2, SWEEP "x --empty 10", "share from 0 to 1");
    refuse(2, SWEEP "x --fov 179", "--fov");
    refuse(2, SWEEP "x --height 1 --radius 0", "touch the person");
    refuse(2, SWEEP "x --height 1:500:1 --radius 2:100:0.1", "the most is 10000000");
    refuse(2, SWEEP "x --require 'ap50>=0.5,squatting'", "no pose of this sweep");
    refuse(2, SWEEP "x --require 'ap50>=0.5' --estimate", "--estimate checks no requirement");
    refuse(1, SWEEP "x --model absent.onnx", "absent.onnx");
    refuse(1, SWEEP "x --model one/run.json", "run.json");
    refuse(1, SWEEP "x --model middle.onnx,layout=yolo26,names=goat", "class=NAME");
    refuse(1, SWEEP "x --world corridor", "outdoor world");
    g_autofree char *files = g_file_test("x", G_FILE_TEST_EXISTS) ? list_files("x") : g_strdup("");
    assert_string_equal(files, "");
    const outcome *result = end_with(
        0, "sweep " MODEL " middle.onnx,layout=yolo26,names=goat,class=goat" TINY "--out x");
    expect_text(result->out, "\nmiddle-2 finds");
    expect_text(end_with(0, "sweep" TINY "--out own")->out, "builtin");
    assert_true(options_in_manual("sweep --help", ALIGHT_DOCS "/sweep.md") > 25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_papers_preset_rewards_a_guess),
        cmocka_unit_test(a_person_too_small_to_show_is_missed),
        cmocka_unit_test(a_wide_lens_keeps_the_person_in_the_picture),
        cmocka_unit_test(threads_and_ranks_do_not_change_a_byte),
        cmocka_unit_test(a_killed_sweep_resumes),
        cmocka_unit_test(an_interrupted_sweep_says_how_to_go_on),
        cmocka_unit_test(a_full_disk_leaves_nothing_that_looks_whole),
        cmocka_unit_test(a_folder_belongs_to_one_sweep),
        cmocka_unit_test(a_finished_sweep_is_only_reported_again),
        cmocka_unit_test(an_estimate_writes_nothing),
        cmocka_unit_test(mistakes_are_named_and_leave_nothing)};
    return cmocka_run_group_tests(tests, make_reference, scratch_leave);
}
