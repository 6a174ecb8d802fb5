/* The list, the presets, and what is refused before the first step. */
#include "toy.h"

#include <glib/gstdio.h>

static int set_up(void **state)
{
    const int status = scratch_enter(state);
    toy_write("toy", (toy_plan){.count = 12});
    return status;
}

static void the_list_has_the_papers_settings(void **state)
{
    (void)state;
    json_auto_t *lines = parse_lines(expect_run(0, "train --list --json")->out);
    json_auto_t *height =
        json_pack("{ss ss si ss si si sf}", "name", "resnet50", "task", "height", "parameters",
                  26656833, "size", "512x512", "epochs", 200, "batch", 16, "rate", 5e-5);
    assert_int_equal(json_array_size(json_at(lines, "0/architectures")), 10);
    assert_true(json_equal(json_at(lines, "0/architectures/9"), height));
}

static void the_manual_has_every_option(void **state)
{
    (void)state;
    assert_true(options_in_manual("train --help", ALIGHT_DOCS "/train.md") > 40);
}

static void mistakes_get_one_line_and_leave_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *options, *words;
        int status;
    } cases[] = {{"--task slope", "mlp, vgg16, convnext, efficientnet", 2},
                 {"--task height --arch ssd7", "resnet50", 2},
                 {"--arch mlp --batch 2.5", "--batch", 2},
                 {"--arch mlp --rate nan", "--rate", 2},
                 {"--arch mlp --split 70/20", "add up to 100", 2},
                 {"--arch mlp --optimiser sgd", "adam, adamw", 2},
                 {"--arch mlp --epochs 0", "--minutes", 2},
                 {"--arch ssd7 --camera-angle", "slope networks", 2},
                 {"--arch ssd7 --crop-padding 0.5", "slope networks", 2},
                 {"--arch mlp --crop-padding 50", "from 0 to 4", 2},
                 {"--arch confirmer", "needs both", 1},
                 {"--arch yolov7-tiny --size 100", "steps of 32", 1},
                 {"--arch ssd7 --freeze nothing", "names no layer", 1},
                 {"--arch ssd7 --weights imagenet", "no ImageNet backbone", 1},
                 {"--from toy/0.png", "0.png", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *result =
            expect_run(cases[i].status, "train --data toy --out none %s", cases[i].options);
        expect_text(result->err, cases[i].words);
        assert_int_equal(count_lines(result->err), 1);
        assert_false(g_file_test("none", G_FILE_TEST_EXISTS));
    }
}

static void bad_labels_are_reported_before_the_first_step(void **state)
{
    (void)state;
    toy_write("bad", (toy_plan){.count = 12});
    json_auto_t *labels = load_json("bad/annotations.json");
    json_object_set_new(json_at(labels, "annotations/1"), "slope_deg", json_integer(135));
    assert_int_equal(json_dump_file(labels, "bad/annotations.json", 0), 0);
    expect_text(expect_run(1, "train --arch mlp --data bad --out none")->err, "1.png");
    assert_int_equal(g_remove("bad/7.png"), 0);
    expect_text(expect_run(1, "train --arch ssd7 --data bad --out none")->err, "7.png");
    assert_false(g_file_test("none", G_FILE_TEST_EXISTS));
}

static void advice_names_its_own_options_and_keeps_the_files_name(void **state)
{
    (void)state;
    assert_true(g_file_set_contents("a --from b.dat", "?", -1, NULL));
    expect_text(expect_run(1, "train --arch ssd7 --data 'a --from b.dat' --out none")->err,
                "a --from b.dat: its name does not tell its format; give --format coco");
}

static void validation_is_taken_from_training_and_never_from_test(void **state)
{
    (void)state;
    toy_write("two", (toy_plan){.count = 40, .has_split = true});
    json_auto_t *labels = load_json("two/annotations.json");
    for (size_t i = 2; i < 40; i += 4)
        json_object_del(json_array_get(json_at(labels, "images"), i), "split");
    assert_int_equal(json_dump_file(labels, "two/annotations.json", 0), 0);
    expect_text(expect_run(0, "train --arch ssd7 --size 64 --data two --out run --epochs 1 "
                              "--epoch-steps 1 --calibration 0")
                    ->err,
                "27 train, 3 val, 10 test");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_list_has_the_papers_settings),
        cmocka_unit_test(the_manual_has_every_option),
        cmocka_unit_test(mistakes_get_one_line_and_leave_nothing),
        cmocka_unit_test(bad_labels_are_reported_before_the_first_step),
        cmocka_unit_test(advice_names_its_own_options_and_keeps_the_files_name),
        cmocka_unit_test(validation_is_taken_from_training_and_never_from_test)};
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
