/* Runs that are killed, stopped, tampered with or that diverge. */
#include "toy.h"

#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>

#define TRAIN "train --arch ssd7 --size 64 --data toy --batch 4 --epoch-steps 0 --calibration 0 "
#define LONG TRAIN "--threads 2 --epochs 20 --checkpoint-steps 7 "

static int set_up(void **state)
{
    const int status = scratch_enter(state);
    toy_write("toy", (toy_plan){.count = 24, .has_split = true});
    return status;
}

/* Sends a signal once the run has printed `words`. */
static const outcome *cut_off(const char *arguments, const char *words, int signal_number)
{
    GSubprocess *child = start(arguments, (surroundings){0});
    g_autoptr(GString) seen = g_string_new(NULL);
    for (char byte = 0; !g_str_has_suffix(seen->str, words); g_string_append_c(seen, byte))
        if (g_input_stream_read(g_subprocess_get_stderr_pipe(child), &byte, 1, NULL, NULL) != 1)
            fail_msg("no \"%s\" in:\n%s", words, seen->str);
    g_subprocess_send_signal(child, signal_number);
    const outcome *result = finish(child);
    assert_int_equal(result->status, -signal_number);
    return result;
}

static void a_broken_run_ends_at_the_same_weights(void **state)
{
    (void)state;
    expect_run(0, LONG "--out whole");
    cut_off(LONG "--out broken", "samples;", SIGKILL);
    cut_off(LONG "--out broken --resume", "epoch 4 ", SIGKILL);
    expect_text(cut_off("train --out broken --resume --cache 0", "epoch 9 ", SIGINT)->err,
                "Stopped and saved");
    assert_false(g_file_test("broken/model.onnx", G_FILE_TEST_EXISTS));
    expect_text(expect_run(0, "train --out broken --resume")->err, "Resuming after step");

    static const char *const parts[] = {"weights", "buffers", "second_moments", "averaged_weights"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autoptr(GArray) whole = checkpoint_values("whole", parts[i]),
                          broken = checkpoint_values("broken", parts[i]);
        assert_memory_equal(whole->data, broken->data, whole->len * sizeof(float));
    }
    assert_true(same_bytes("whole/model.onnx", "broken/model.onnx"));
    json_auto_t *whole = load_json("whole/report.json"), *broken = load_json("broken/report.json");
    assert_true(json_equal(json_at(whole, "losses"), json_at(broken, "losses")));
    assert_int_equal(json_array_size(json_at(broken, "validations")), 20);

    /* As after a kill during the export. */
    assert_int_equal(g_remove("broken/report.json"), 0);
    expect_run(0, "train --out broken --resume");
    assert_true(same_bytes("whole/model.onnx", "broken/model.onnx"));
}

static void an_existing_run_is_left_alone(void **state)
{
    (void)state;
    expect_run(0, TRAIN "--epochs 1 --out done");
    g_autofree char *before = fingerprint("done");
    toy_write("other", (toy_plan){.count = 24, .has_split = true, .test_seed = 1});
    expect_text(expect_run(1, TRAIN "--epochs 1 --out done")->err, "--resume");
    expect_text(expect_run(1, "train --out done --resume --rate 0.5")->err,
                "--rate is 0.5, but was 0.001");
    expect_text(expect_run(1, "train --out done --resume --data other")->err,
                "other: its pictures or labels");
    expect_text(expect_run(0, TRAIN "--epochs 1 --out done --resume")->err, "finished already");
    g_autofree char *after = fingerprint("done");
    assert_string_equal(before, after);
    expect_text(expect_run(1, TRAIN "--out toy --resume")->err, "holds other files");
}

static void flip_a_late_bit(const char *path)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    bytes[size / 2] ^= 1;
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
}

static void a_checkpoint_is_whole_or_refused(void **state)
{
    (void)state;
    cut_off(TRAIN "--epochs 9999 --out hurt", "epoch 2 ", SIGTERM);
    g_autofree char *before = fingerprint("hurt");
    const outcome *full =
        finish(start("train --out hurt --resume", (surroundings){.limit_bytes = 100000}));
    assert_int_equal(full->status, 1);
    expect_text(full->err, "hurt/checkpoint.safetensors");
    g_autofree char *after = fingerprint("hurt");
    assert_string_equal(before, after);

    flip_a_late_bit("hurt/checkpoint.safetensors");
    expect_text(expect_run(1, "train --out hurt --resume")->err, "is damaged");
}

static void a_nan_stops_the_run_and_keeps_the_checkpoint(void **state)
{
    (void)state;
    /* The rate rises until the loss overflows. */
    const outcome *result =
        expect_run(1, "train --arch mlp --size 8 --data toy --out wild --rate 1e5 --warmup 1 "
                      "--epochs 1000 --checkpoint-steps 1 --loss squared --calibration 0");
    expect_text(result->err, "is NaN or infinite at step");
    expect_text(result->err, "is kept");
    assert_false(g_file_test("wild/model.onnx", G_FILE_TEST_EXISTS));
    g_autoptr(GArray) weights = checkpoint_values("wild", "weights");
    for (guint i = 0; i < weights->len; i++)
        assert_true(isfinite(g_array_index(weights, float, i)));
    expect_text(expect_run(0, "train --out wild --resume --finish")->out, "wild/model.onnx");
}

/* How long it really takes is for a benchmark to say. */
static void the_minutes_go_on_after_a_stop(void **state)
{
    (void)state;
    expect_text(expect_run(1, TRAIN "--minutes 0.00001 --out timed")->err, "leaves no time");
    cut_off(TRAIN "--threads 1 --minutes 0.15 --out timed", "epoch ", SIGINT);
    expect_text(expect_run(0, "train --out timed --resume")->err, "Resuming");
    json_auto_t *results = load_json("timed/report.json");
    const json_t *rows = json_at(results, "validations");
    assert_true(json_array_size(rows) >= 2);
    for (size_t i = 1; i < json_array_size(rows); i++)
        assert_true(figure_at(json_array_get(rows, i), "seconds") >
                    figure_at(json_array_get(rows, i - 1), "seconds"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broken_run_ends_at_the_same_weights),
        cmocka_unit_test(an_existing_run_is_left_alone),
        cmocka_unit_test(a_checkpoint_is_whole_or_refused),
        cmocka_unit_test(a_nan_stops_the_run_and_keeps_the_checkpoint),
        cmocka_unit_test(the_minutes_go_on_after_a_stop)};
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
