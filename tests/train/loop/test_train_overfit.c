/* Every architecture learns four pictures by heart, from random weights, and its ONNX file shows
 * it. An argument picks one. */
#include "toy.h"
#include "train/nets/nets.h"

typedef struct {
    const char *arch;
    int side_px, batch, steps;
    double rate;
} recipe;

static recipe recipes[] = {{"ssd7", 64, 4, 60, 3e-3},         {"yolov7", 64, 4, 120, 3e-3},
                           {"yolov7-tiny", 64, 4, 120, 2e-3}, {"mlp", 8, 5, 60, 1e-3},
                           {"vgg16", 32, 5, 40, 1e-4},        {"convnext", 32, 5, 40, 1e-4},
                           {"efficientnet", 64, 5, 80, 1e-3}, {"resnet50", 64, 4, 50, 1e-4},
                           {"alight", 96, 4, 120, 3e-3},      {"confirmer", 48, 5, 80, 3e-3}};

static void overfits(void **state)
{
    const recipe *own = *state;
    assert_int_equal(G_N_ELEMENTS(recipes), net_architecture_count);
    const alight_task task = net_find(own->arch)->task;
    const bool does_all = task == ALIGHT_TASK_ALL;
    toy_write("toy", task == ALIGHT_TASK_CONFIRM
                         ? (toy_plan){.count = 4, .classes = {"person", "mistake"}}
                         : (toy_plan){.count = 4, .classes = {does_all ? "surface" : NULL}});
    json_auto_t *lines = parse_lines(
        expect_run(0,
                   "train --arch %s --size %d --epoch-steps %d --rate %g --batch %d --out run "
                   "--data toy --split 100/0 --epochs 1 --augment none --weights none --average 0 "
                   "--warmup 0.1 --calibration 0 --checkpoint-steps 0 --threads 1 --json",
                   own->arch, own->side_px, own->steps, own->rate, own->batch)
            ->out);
    /* The best constant answer is off by 8 degrees, or 70 m. */
    static const struct {
        const char *name;
        double low, high;
    } figures[] = {{"map50", 0.95, 1},       {"mae_deg", 0, 1},
                   {"mae_m", 0, 10},         {"slope_within_5_deg", 1, 1},
                   {"scale_error", 0, 0.05}, {"cross_entropy", 0, 0.05}};
    const json_t *score = json_at(lines, "0/float/scores/train");
    int checked = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        if (!json_object_get(score, figures[i].name))
            continue;
        const double figure = figure_at(score, figures[i].name);
        print_message("%s %.3f\n", figures[i].name, figure);
        assert_true(figure >= figures[i].low && figure <= figures[i].high);
        checked++;
    }
    assert_int_equal(checked, does_all ? 3 : 1);
}

/* The group's own state would take the place of each test's. */
static void *scratch;

static int enter(G_GNUC_UNUSED void **state)
{
    return scratch_enter(&scratch);
}

static int leave(G_GNUC_UNUSED void **state)
{
    return scratch_leave(&scratch);
}

int main(int argc, char **argv)
{
    struct CMUnitTest tests[G_N_ELEMENTS(recipes)];
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        tests[i] = (struct CMUnitTest){recipes[i].arch, overfits, enter, leave, &recipes[i]};
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
