/* The model and the stopped run that the first release wrote. */
#include "core/checks.h"
#include "train/loop/toy.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define DATA "'" ALIGHT_KEPT "/coco'"
#define RESUME "train --out run --resume --threads 1 --data " DATA

static int unpack(void **state)
{
    if (scratch_enter(state))
        return -1;
    g_autoptr(GSubprocess) child = g_subprocess_new(0, NULL, ALIGHT_CMAKE, "-E", "tar", "xf",
                                                    ALIGHT_KEPT "/trained.tar.xz", NULL);
    return g_subprocess_wait_check(child, NULL, NULL) ? 0 : -1;
}

/* The two texts are of one length. */
static void overwrite(const char *path, const char *old, const char *new)
{
    g_autofree char *bytes = NULL;
    gsize size = 0, at = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    const size_t length = strlen(old);
    while (at + length <= size && memcmp(bytes + at, old, length) != 0)
        at++;
    assert_true(at + length <= size);
    memcpy(bytes + at, new, length);
    assert_true(g_file_set_contents(path, bytes, (gssize)size, NULL));
}

static double slope_error_deg(const char *model)
{
    json_auto_t *scores = json_loads(
        expect_run(0, "eval --json --threads 1 --truth " DATA " --model %s", model)->out, 0, NULL);
    return figure_at(scores, "slope/mae_deg");
}

/* As the first release measured it. */
static const double KEPT_ERROR_DEG = 17.064, TOLERANCE_DEG = 0.02;

static void the_model_answers_as_it_did_and_trains_on(G_GNUC_UNUSED void **state)
{
    assert_near(slope_error_deg("model.onnx"), KEPT_ERROR_DEG, TOLERANCE_DEG);
    expect_text(expect_run(0, "train --from model.onnx --data " DATA " --split 50/50 --split-by "
                              "random --epochs 1 --threads 1 --calibration 0 --out more")
                    ->err,
                "tensors kept: 12, new: 0");
}

static void the_run_resumes_with_its_history_and_its_weights(G_GNUC_UNUSED void **state)
{
    expect_text(expect_run(0, RESUME " --finish")->err, "Resuming after step 121.");
    json_auto_t *results = load_json("run/report.json");
    assert_int_equal(json_array_size(json_at(results, "losses")), 6);
    assert_near(figure_at(results, "validations/2/score/mae_deg"), 15.3632, 1e-4);
    assert_near(figure_at(results, "best/step"), 80, 0);
    assert_near(slope_error_deg("run/model.onnx"), KEPT_ERROR_DEG, TOLERANCE_DEG);
}

static void newer_files_are_refused(G_GNUC_UNUSED void **state)
{
    overwrite("run/checkpoint.safetensors", "checkpoint\":\"1", "checkpoint\":\"2");
    expect_text(expect_run(1, RESUME)->err, "checkpoint.safetensors: is a checkpoint of version 2, "
                                            "and this reads up to 1; update Alight");
    overwrite("run/run.json", "\"train_format\": 1", "\"train_format\": 2");
    expect_text(expect_run(1, RESUME)->err, "run.json: is a training run of version 2");
}

/* As after a kill just before the last file of the export. */
static void a_full_disk_keeps_the_last_export(G_GNUC_UNUSED void **state)
{
    expect_run(0, RESUME " --finish");
    assert_int_equal(g_remove("run/report.json"), 0);
    g_autofree char *before = fingerprint("run");
    const outcome *full = finish(start(RESUME " --finish", (surroundings){.limit_bytes = 100000}));
    expect_text(full->err, "run/model.onnx: cannot be written");
    assert_int_equal(full->status, 1);
    g_autofree char *after = fingerprint("run");
    assert_string_equal(after, before);

    assert_int_equal(g_mkdir("run/.alight-unfinished", 0777), 0);
    assert_true(g_file_set_contents("run/.alight-unfinished/report.html.partial", "<", -1, NULL));
    assert_true(g_file_set_contents("run/.alight-unfinished/curves.csv", "step", -1, NULL));
    expect_run(0, RESUME " --finish");
    assert_true(g_file_test("run/report.json", G_FILE_TEST_EXISTS));
}

static void weights_past_the_limits_are_refused(G_GNUC_UNUSED void **state)
{
    static const struct {
        uint64_t header_bytes, file_bytes;
        const char *cause;
    } cases[] = {{500000000, 600000000, "header is over 16 MB"},
                 {1000000, 2000000, "not valid JSON"}, /* nested a million deep */
                 {1000000, 16000000001, "at most 16000 MB"}};
    g_autofree char *brackets = g_strnfill(1000000, '[');
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) start_bytes = g_string_new_len((const char *)&cases[i].header_bytes, 8);
        g_string_append_printf(start_bytes, "{\"a\":%s", brackets);
        assert_true(
            g_file_set_contents("w.safetensors", start_bytes->str, (gssize)start_bytes->len, NULL));
        assert_int_equal(truncate("w.safetensors", (off_t)cases[i].file_bytes), 0);
        const outcome *ran =
            finish(start("train --from w.safetensors --threads 1 --out o --data " DATA,
                         (surroundings){.memory_mb = 1000}));
        expect_text(ran->err, cases[i].cause);
        assert_int_equal(ran->status, 1);
    }
}

#define UNPACKED(test) cmocka_unit_test_setup_teardown(test, unpack, scratch_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {UNPACKED(the_model_answers_as_it_did_and_trains_on),
                                       UNPACKED(the_run_resumes_with_its_history_and_its_weights),
                                       UNPACKED(newer_files_are_refused),
                                       UNPACKED(a_full_disk_keeps_the_last_export),
                                       UNPACKED(weights_past_the_limits_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
