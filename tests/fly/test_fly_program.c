/* `alight fly` as a user runs it. Most trials here are cut short, and their pictures are small. */
#include "cli/program.h"
#include "core/checks.h"

#define SHORT "fly --seed 2000 --size 128x96 --max-flight 2 "
#define THREE SHORT "--trials 3 --json "

static const outcome *end_with(int status, const char *arguments)
{
    const outcome *result = run(arguments);
    if (result->status != status)
        fail_msg("%s: %d: %s", arguments, result->status, result->err);
    return result;
}

static json_t *figures_of(const char *arguments)
{
    json_t *figures = json_loads(end_with(0, arguments)->out, 0, NULL);
    assert_non_null(figures);
    return figures;
}

static json_t *trial_at(const json_t *figures, size_t index)
{
    return json_array_get(json_object_get(figures, "results"), index);
}

static void threads_ranks_and_a_trial_alone_give_the_same(G_GNUC_UNUSED void **state)
{
    g_autofree char *one = g_strdup(end_with(0, THREE "--threads 1")->out);
    assert_string_equal(end_with(0, THREE "--threads 3")->out, one);
    g_autofree char *program = g_shell_quote(ALIGHT_PROGRAM);
    g_autofree char *line = g_strdup_printf("-n 2 %s " THREE "--threads 1", program);
    const outcome *ranks = finish(start_under_mpi(line));
    assert_int_equal(ranks->status, 0);
    assert_string_equal(ranks->out, one);

    json_t *all = json_loads(one, 0, NULL), *alone = figures_of(SHORT "--trial 2 --json");
    assert_near(number_at(all, "trials"), 3, 0);
    assert_near(number_at(all, "landable"), 3, 0);
    assert_near(number_at(all, "landed") + number_at(all, "unsafe"), 0, 0);
    assert_true(json_is_null(json_object_get(all, "miss_median_m")));
    assert_true(json_equal(trial_at(all, 2), trial_at(alone, 0)));
    assert_false(json_equal(trial_at(all, 1), trial_at(alone, 0)));
    json_decref(all);
    json_decref(alone);
}

static void a_trace_has_the_truth_beside_each_decision(G_GNUC_UNUSED void **state)
{
    const outcome *result = end_with(0, SHORT "--target flag --world corridor --trial 0");
    expect_text(result->out, "Trial 0: corridor, plain; there is a place to land.");
    expect_text(result->out, "\n  1.00 | ");
    expect_text(result->out, "| take_off ");
    expect_text(result->out, "handed back: time");
}

static void a_second_run_leaves_the_first_ones_files(G_GNUC_UNUSED void **state)
{
    expect_text(end_with(0, SHORT "--target site --trials 1 --first 4 --out out")->out,
                "Report: out/report.html");
    g_autofree char *files = list_files("out"), *before = fingerprint("out");
    assert_string_equal(files, "report.html trial-4.mp4 trials.json");
    expect_text(end_with(0, SHORT "--trials 1 --out out")->out, "Report: out/fly-2/report.html");
    g_autofree char *after = fingerprint("out");
    assert_string_equal(after, before);
}

/* Its trace fills the pipe, so it cannot end before the signal. */
static void an_interrupted_run_leaves_no_report(G_GNUC_UNUSED void **state)
{
    GSubprocess *child =
        start("fly --story nowhere --trial 0 --every 0 --out stopped", (surroundings){0});
    await_line(child);
    g_subprocess_send_signal(child, SIGINT);
    assert_int_equal(finish(child)->status, -SIGINT);
    g_autofree char *files = list_files("stopped");
    assert_true(!strstr(files, "report") && !strstr(files, "trials.json"));
}

static void a_stop_keeps_the_trials_that_ended(G_GNUC_UNUSED void **state)
{
    GSubprocess *child = start(
        "fly --trials 500 --max-flight 1 --size 96x96 --threads 1 --out kept", (surroundings){0});
    await_error_line(child);
    g_subprocess_send_signal(child, SIGINT);
    assert_int_equal(finish(child)->status, -SIGINT);
    json_auto_t *kept = load_json("kept/trials.json");
    const json_int_t count = json_integer_value(json_object_get(kept, "trials"));
    assert_true(count >= 1 && count < 500);
    assert_int_equal(json_array_size(json_object_get(kept, "results")), count);
}

static void misuse_gets_one_line(G_GNUC_UNUSED void **state)
{
    static const struct {
        int status;
        const char *arguments, *words;
    } cases[] = {{2, "fly --target roof", "site"},
                 {2, "fly pad", "--target pad"},
                 {2, "fly --trials 0", "--trials"},
                 {2, "fly --out --json", "give it its value"},
                 {2, "fly --trial 3 --trials 5", "leave out --trials"},
                 {2, "fly --every 2", "add --trial"},
                 {2, "fly --world corridor", "choose from urban"},
                 {2, "fly --size 64x64", "96 to 4096"},
                 {2, "fly --fps 0", "1 to 50"},
                 {2, "fly --pad-size 5", "up to 3 m"},
                 {2, "fly --max-slope -1", "--max-slope"},
                 {2, "fly --model none", "leave out --model none"},
                 {1, "fly --model absent.onnx", "absent.onnx"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *result = end_with(cases[i].status, cases[i].arguments);
        assert_int_equal(count_lines(result->err), 1);
        expect_text(result->err, cases[i].words);
        assert_string_equal(result->out, "");
    }
    assert_true(options_in_manual("fly --help", ALIGHT_DOCS "/fly.md") > 30);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_ranks_and_a_trial_alone_give_the_same),
        cmocka_unit_test(a_trace_has_the_truth_beside_each_decision),
        cmocka_unit_test(a_second_run_leaves_the_first_ones_files),
        cmocka_unit_test(an_interrupted_run_leaves_no_report),
        cmocka_unit_test(a_stop_keeps_the_trials_that_ended),
        cmocka_unit_test(misuse_gets_one_line)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
