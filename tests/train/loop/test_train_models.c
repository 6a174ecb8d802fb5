/* What a finished run leaves, in the hands of the other commands. */
#include "toy.h"
#include <alight/model.h>

#include <math.h>

#define DETECTOR                                                                                   \
    "train --arch ssd7 --size 96 --batch 8 --epoch-steps 40 --augment flip --threads 1 "

static int set_up(void **state)
{
    const int status = scratch_enter(state);
    toy_write("toy", (toy_plan){.count = 64, .classes = {"pad", "flag"}});
    expect_text(
        expect_run(0, DETECTOR "--data toy --split 60/20/20 --epochs 4 --rate 3e-3 --out base")
            ->out,
        "int8 ");
    return status;
}

static void the_model_runs_in_detect_and_eval_without_flags(void **state)
{
    (void)state;
    json_auto_t *results = load_json("base/report.json");
    json_auto_t *frames =
        parse_lines(expect_run(0, "detect toy/0.png --model base/model.onnx --json")->out);
    assert_string_equal(json_string_value(json_at(frames, "0/objects/0/class")), "pad");

    static const char *const kinds[] = {"float", "int8"};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const json_t *model = json_at(results, kinds[i]);
        json_auto_t *scored =
            parse_lines(expect_run(0, "eval --truth base/test.json --model base/%s --json",
                                   json_string_value(json_at(model, "file")))
                            ->out);
        assert_true(figure_at(scored, "0/coco/1") > 0.8);
        assert_double_equal(figure_at(scored, "0/coco/0"), figure_at(model, "scores/test/map50_95"),
                            1e-3);
    }
    assert_double_equal(figure_at(results, "int8/lost/test"),
                        figure_at(results, "float/scores/test/map50_95") -
                            figure_at(results, "int8/scores/test/map50_95"),
                        1e-12);
}

static void the_splits_share_no_picture(void **state)
{
    (void)state;
    static const char *const paths[] = {"base/train.json", "base/val.json", "base/test.json"};
    json_auto_t *seen = json_object();
    size_t listed = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        json_auto_t *split = load_json(paths[i]);
        const json_t *images = json_at(split, "images");
        for (size_t k = 0; k < json_array_size(images); k++, listed++)
            json_object_set_new(seen,
                                json_string_value(json_at(json_array_get(images, k), "file_name")),
                                json_true());
    }
    assert_int_equal(listed, 64);
    assert_int_equal(json_object_size(seen), 64);
}

static void scan_runs_all_three_kinds_without_flags(void **state)
{
    (void)state;
    toy_write("roofs", (toy_plan){.count = 8, .classes = {"surface"}});
    static const char *const networks[] = {
        "--from base --epoch-steps 40 --batch 8 --rate 3e-3 --augment none --out surface",
        "--arch mlp --size 8 --out slope",
        "--arch resnet50 --size 64 --weights none --freeze backbone --batch 2 --out height"};
    for (size_t i = 0; i < G_N_ELEMENTS(networks); i++)
        expect_run(0,
                   "train --data roofs --split 100/0 --epochs 1 --calibration 0 --checkpoint-steps "
                   "0 --threads 1 %s",
                   networks[i]);
    json_auto_t *frames =
        parse_lines(expect_run(0, "scan roofs/0.png --fov 60 --json --model surface/model.onnx "
                                  "--model slope/model.onnx --model height/model.onnx")
                        ->out);
    assert_string_equal(json_string_value(json_at(frames, "0/height_from")), "still");
    assert_string_equal(json_string_value(json_at(frames, "0/surfaces/0/slope_from")), "still");
    assert_true(figure_at(frames, "0/height_m") > 100 && figure_at(frames, "0/height_m") < 400);
}

static void fine_tuning_keeps_old_classes_and_learns_new_ones(void **state)
{
    (void)state;
    toy_write("more",
              (toy_plan){.count = 48, .classes = {"pad", "flag", "pond"}, .has_split = true});
    /* In another order, and with next to no training, the known class is still found. */
    json_auto_t *untouched = parse_lines(
        expect_run(
            0,
            "train --from base/model.onnx --data more --only pond,pad --epochs 1 --epoch-steps 1 "
            "--rate 1e-20 --freeze backbone --calibration 0 --out same --json")
            ->out);
    assert_string_equal(json_string_value(json_at(untouched, "0/settings/size")), "96x96");
    json_auto_t *kept = parse_lines(
        expect_run(0, "detect toy/0.png --model same/model.onnx --min-score 0.3 --json")->out);
    assert_string_equal(json_string_value(json_at(kept, "0/objects/0/class")), "pad");

    expect_text(
        expect_run(0, DETECTOR
                   "--from base --data more --epochs 3 --rate 3e-3 --calibration 0 --out tuned")
            ->err,
        "classes kept: 2, new: 1");
    json_auto_t *found =
        parse_lines(expect_run(0, "detect more/11.png --model tuned/model.onnx --json")->out);
    assert_string_equal(json_string_value(json_at(found, "0/objects/0/class")), "pond");
}

static void the_crop_padding_reaches_the_model_and_its_heirs(void **state)
{
    (void)state;
    expect_run(0, "train --arch mlp --size 8 --data toy --epochs 5 --crop-padding 0.6 --precision "
                  "fp32 --calibration 0 --out wide");
    json_auto_t *results = load_json("wide/report.json");
    assert_double_equal(figure_at(results, "float/scores/val/mae_deg"),
                        figure_at(results, "best/score/mae_deg"), 0.01);
    json_auto_t *heir = parse_lines(
        expect_run(0, "train --from wide --data toy --epochs 1 --calibration 0 --out heir --json")
            ->out);
    assert_double_equal(figure_at(heir, "0/settings/crop-padding"), 0.6, 1e-9);
}

static void write_mix(double share)
{
    g_autofree char *text = g_strdup_printf(
        "{\"alight_mix\": 1, \"parts\": [{\"name\": \"both\", \"data\": \"toy\"},"
        "{\"name\": \"pads\", \"data\": \"pads\", \"share\": %g, \"rename\": {\"H\": \"pad\"}}]}",
        share);
    assert_true(g_file_set_contents("mix.json", text, -1, NULL));
}

static void a_mix_trains_all_in_one_and_fine_tuning_keeps_every_head(void **state)
{
    (void)state;
    toy_write("pads", (toy_plan){.count = 16, .classes = {"H"}});
    write_mix(1);
    expect_text(expect_run(1, "train --arch ssd7 --data mix.json --out none")->err,
                "does not label \"flag\"");
    expect_run(0, "train --arch alight --size 96 --data mix.json --split 75/25 --epochs 1 "
                  "--epoch-steps 150 --augment flip --precision fp32 --calibration 0 --threads 1 "
                  "--out all");
    json_auto_t *results = load_json("all/report.json");
    assert_true(figure_at(results, "float/scores/val/map50") > 0.8);
    /* A flag that is found in one of the four pictures of pads would not count as false. */
    json_auto_t *held_out = load_json("all/val.json");
    const json_t *boxes = json_at(held_out, "annotations");
    double crowds = 0;
    for (size_t i = 0; i < json_array_size(boxes); i++)
        crowds += figure_at(json_array_get(boxes, i), "iscrowd");
    assert_double_equal(crowds, 4, 0);
    expect_text(expect_run(0, "eval --truth all/val.json --model all/model.onnx")->out,
                "Scored 20 pictures");

    json_auto_t *same = parse_lines(
        expect_run(0, "train --from all --data mix.json --split 75/25 --only flag,pad --epochs 1 "
                      "--epoch-steps 1 --rate 1e-20 --freeze middle_boxes --precision fp32 "
                      "--calibration 0 --out again --json")
            ->out);
    static const char *const figures[] = {"map50_95", "scale_error"};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        assert_double_equal(figure_at(json_at(same, "0/float/scores/val"), figures[i]),
                            figure_at(json_at(results, "float/scores/val"), figures[i]), 1e-4);

    write_mix(2);
    expect_text(expect_run(1, "train --out all --resume")->err, "not those that the run began");
}

/* The share of the built-in model's people that a confirmer says it keeps. */
static double stated_people_found(const char *confirmer)
{
    double found[2];
    for (int i = 0; i < 2; i++) {
        alight_model_options options = alight_model_defaults();
        options.simulated = true;
        options.confirmer = i ? confirmer : "none";
        alight_model *model = NULL;
        assert_int_equal(alight_model_open(ALIGHT_BUILTIN_MODEL, &options, &model, NULL),
                         ALIGHT_OK);
        found[i] = alight_model_describe(model)->people_found;
        alight_model_close(model);
    }
    return found[1] / found[0];
}

static void a_confirmer_judges_alike_in_training_and_from_its_files(void **state)
{
    (void)state;
    toy_write("seen", (toy_plan){.count = 64, .classes = {"Person", "pole"}});
    json_auto_t *results =
        parse_lines(expect_run(0, "train --arch confirmer --data seen --split 75/25 --epochs 1 "
                                  "--epoch-steps 80 --batch 16 --augment flip,shift --precision "
                                  "fp32 --threads 1 --out second --json")
                        ->out);
    assert_double_equal(figure_at(results, "0/float/scores/val/cross_entropy"),
                        figure_at(results, "0/best/score/cross_entropy"), 0.01);
    assert_double_equal(figure_at(results, "0/int8/scores/val/mistakes_refuted"), 1, 0);
    assert_double_equal(figure_at(results, "0/int8/scores/val/people_found"), 1, 0);
    expect_run(0, "detect toy/0.png --confirmer second/model-int8.onnx");
    expect_text(expect_run(1, "scan toy/0.png --fov 60 --model second/model.onnx")->err,
                "--confirmer");

    assert_double_equal(stated_people_found("second/model-int8.onnx"), 1, 0);
    expect_run(0, "train --from second --data seen --split 100/0 --epochs 1 --epoch-steps 1 "
                  "--calibration 0 --out untried");
    assert_true(isnan(stated_people_found("untried/model.onnx")));
}

static void the_test_split_changes_nothing_but_its_own_score(void **state)
{
    (void)state;
    json_t *results[2];
    for (int i = 0; i < 2; i++) {
        g_autofree char *folder = g_strdup_printf("data%d", i);
        toy_write(folder, (toy_plan){.count = 24, .has_split = true, .test_seed = i});
        results[i] = parse_lines(
            expect_run(0, "train --arch mlp --size 8 --data data%d --out run%d --epochs 5 --json",
                       i, i)
                ->out);
    }
    json_auto_t *first = results[0], *second = results[1];
    assert_true(same_bytes("run0/model.onnx", "run1/model.onnx"));
    assert_true(same_bytes("run0/model-int8.onnx", "run1/model-int8.onnx"));
    assert_false(
        json_equal(json_at(first, "0/float/scores/test"), json_at(second, "0/float/scores/test")));
}

static void the_best_model_is_kept_and_not_the_last(void **state)
{
    (void)state;
    /* The rate rises until it undoes what was learnt. */
    expect_run(0, "train --arch mlp --size 8 --data toy --out peak --epochs 30 --rate 1 --warmup 1 "
                  "--average 0 "
                  "--precision fp32 --calibration 0");
    json_auto_t *results = load_json("peak/report.json");
    double least = INFINITY;
    for (size_t i = 0; i < 30; i++)
        least = fmin(
            least, figure_at(json_array_get(json_at(results, "validations"), i), "score/mae_deg"));
    assert_true(figure_at(results, "validations/29/score/mae_deg") > least + 0.1);
    assert_double_equal(figure_at(results, "float/scores/val/mae_deg"), least, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_runs_in_detect_and_eval_without_flags),
        cmocka_unit_test(the_splits_share_no_picture),
        cmocka_unit_test(scan_runs_all_three_kinds_without_flags),
        cmocka_unit_test(fine_tuning_keeps_old_classes_and_learns_new_ones),
        cmocka_unit_test(the_crop_padding_reaches_the_model_and_its_heirs),
        cmocka_unit_test(a_mix_trains_all_in_one_and_fine_tuning_keeps_every_head),
        cmocka_unit_test(a_confirmer_judges_alike_in_training_and_from_its_files),
        cmocka_unit_test(the_test_split_changes_nothing_but_its_own_score),
        cmocka_unit_test(the_best_model_is_kept_and_not_the_last)};
    return cmocka_run_group_tests(tests, set_up, scratch_leave);
}
