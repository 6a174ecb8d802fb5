/* `eval --model` against `detect` and then `eval --predictions`. */
#include "files.h"

#define YOLOX ALIGHT_SHARED_DATA "/models/yolox-nano/yolox_nano.onnx"

static void a_model_scores_as_its_own_detections_do(void **state)
{
    (void)state;
    if (!g_file_test(YOLOX, G_FILE_TEST_EXISTS)) {
        print_message("Skipped: %s is absent.\n", YOLOX);
        skip();
    }
    assert_int_equal(
        run("synth people --count 6 --size 320x320 --height 4 --seed 7401 --out people")->status,
        0);
    const outcome *lines =
        run("detect people/images --json --min-score 0.001 --layout yolox --model '" YOLOX "'");
    assert_int_equal(lines->status, 0);
    assert_true(g_file_set_contents("lines.jsonl", lines->out, -1, NULL));
    json_auto_t *direct =
        json_incref(scores("--truth people --threads 2 --layout yolox --model '%s'", YOLOX));
    assert_true(number_at(direct, "map50") > 0.2);
    json_t *read = scores("--truth people --predictions lines.jsonl --class person --min-score %g",
                          number_at(direct, "min_score"));
    expect_figure(read, "map50", number_at(direct, "map50"));
    expect_figure(read, "recall", number_at(direct, "recall"));
    assert_true(json_equal(
        direct, scores("--truth people --threads 1 --layout yolox --model '%s'", YOLOX)));

    put("kites.csv", "image,class,left,top,w,h\na.jpg,drone,1,2,3,4\n");
    expect_refusal("--truth kites.csv --layout yolox --model '" YOLOX "'", 1,
                   "none of its classes");
    expect_refusal("--truth kites.csv --class drone=kite --layout yolox --model '" YOLOX "'", 1,
                   "a.jpg: the picture is not there");
}

/* The template is the whole of the test picture, and the other picture is missing. */
static void a_baseline_is_scored_on_the_test_split(void **state)
{
    (void)state;
    assert_int_equal(run("synth pads --count 1 --size 160x120 --seed 7402 --out pads")->status, 0);
    put("pads/whole.csv", "image,class,left,top,w,h,split,image_width,image_height\n"
                          "000000.jpg,pad,0,0,320,240,test,320,240\n"
                          "000000.jpg,flag,5,5,20,20,test,320,240\n"
                          "gone.jpg,pad,1,2,3,4,train,320,240\n");
    json_t *json = scores(
        "--truth pads/whole.csv --model template --template pads/images/000000.jpg --names pad");
    expect_word(json, "split", "test");
    expect_figure(json, "objects", 1);
    expect_figure(json, "map50", 1);
    expect_text(json_string_value(json_at(json, "notes/1/what")),
                "does not know are not scored: flag");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_model_scores_as_its_own_detections_do),
                                       cmocka_unit_test(a_baseline_is_scored_on_the_test_split)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
