/* How often the 95 % intervals hold the true figure, over many samples of worlds that differ. */
#include "base/random.h"
#include "cli/program.h"
#include "evaluate/boxes.h"
#include "evaluate/values.h"

enum { SAMPLES = 400, WORLDS = 30, ALL_WORLDS = 10000, PICTURES_EACH = 4, BOXES_EACH = 4 };

static box_figures sample_boxes(uint64_t seed, int worlds, bool by_world)
{
    random_stream dice = random_seeded(seed);
    const int pictures = worlds * PICTURES_EACH, count = pictures * BOXES_EACH;
    g_autofree true_box *truths = g_new(true_box, count);
    g_autofree found_box *found = g_new(found_box, count);
    g_autofree int *groups = g_new(int, pictures);
    double skill = 0;
    for (int i = 0; i < count; i++) {
        const int index = i / BOXES_EACH;
        groups[index] = index / PICTURES_EACH;
        skill = i % (PICTURES_EACH * BOXES_EACH) ? skill : random_uniform(&dice, 0.2, 1);
        const bool is_near = random_chance(&dice, skill);
        const double x_px = 200.0 * (i % BOXES_EACH);
        const double shift_px = is_near ? random_normal(&dice, 0, 8) : 60;
        truths[i] = (true_box){{x_px, 0, 50, 50}, index, i % 2, .area_px2 = NAN};
        found[i] = (found_box){{x_px + shift_px, 0, 50, 50},
                               index,
                               i % 2,
                               random_uniform(&dice, 0, 0.7) + 0.3 * is_near};
    }
    box_matches *matches = boxes_match(
        &(box_set){truths, found, count, count, pictures, 2, by_world ? groups : NULL}, 1);
    const box_figures figures = boxes_score(matches, &(box_query){.min_score = 0.4}, NULL);
    box_matches_free(matches);
    return figures;
}

/* Each world adds an error of its own; together they have a deviation of 5. */
static value_figures sample_values(uint64_t seed, int worlds, double stated_sigma)
{
    random_stream dice = random_seeded(seed);
    const int count = worlds * PICTURES_EACH;
    g_autofree scored_value *values = g_new(scored_value, count);
    double offset = 0;
    for (int i = 0; i < count; i++) {
        offset = i % PICTURES_EACH ? offset : random_normal(&dice, 0, 3);
        const double truth = random_uniform(&dice, 20, 80);
        values[i] = (scored_value){truth, truth + random_normal(&dice, offset, 4), stated_sigma, i,
                                   i / PICTURES_EACH};
    }
    return values_score(values, count);
}

static bool holds(estimate figure, double truth)
{
    return figure.low <= truth && truth <= figure.high;
}

static void expect_cover(const char *name, int held)
{
    print_message("%s: %.1f %%\n", name, 100.0 * held / SAMPLES);
    assert_true(held >= 0.91 * SAMPLES && held <= 0.99 * SAMPLES);
}

static void intervals_of_boxes_hold(void **state)
{
    (void)state;
    const box_figures all = sample_boxes(0, ALL_WORLDS, true);
    int held[5] = {0};
    for (int i = 1; i <= SAMPLES; i++) {
        const box_figures figures = sample_boxes(i, WORLDS, true);
        held[0] += holds(figures.precision, all.precision.value);
        held[1] += holds(figures.recall, all.recall.value);
        held[2] += holds(figures.ap50, all.ap50.value);
        held[3] += holds(figures.ap50_95, all.ap50_95.value);
        held[4] += holds(sample_boxes(i, WORLDS, false).ap50, all.ap50.value);
    }
    expect_cover("precision", held[0]);
    expect_cover("recall", held[1]);
    expect_cover("mAP50", held[2]);
    expect_cover("mAP50-95", held[3]);
    print_message("mAP50, taking pictures for independent: %.1f %%\n", 100.0 * held[4] / SAMPLES);
    assert_true(held[4] < 0.9 * SAMPLES);
}

static void intervals_of_values_hold(void **state)
{
    (void)state;
    const double mae = 5 * sqrt(2 / M_PI);
    int held[6] = {0};
    for (int i = 1; i <= SAMPLES; i++) {
        const value_figures figures = sample_values(i, WORLDS, 5);
        held[0] += holds(figures.within[0], erf(M_SQRT1_2));
        held[1] += holds(figures.mae, mae);
        held[2] += holds(figures.rmse, 5);
        held[3] += holds(figures.r2, 1 - 25.0 / 300);
        held[4] += holds(figures.relative_error, mae * log(4) / 60);
        held[5] += holds(figures.bias, 0);
    }
    const char *const names[] = {"within 5", "MAE", "RMSE", "R2", "relative error", "bias"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        expect_cover(names[i], held[i]);
}

static void stated_deviations_are_judged(void **state)
{
    (void)state;
    int upheld = 0;
    for (int i = 1; i <= 100; i++) {
        upheld += sample_values(i, 100, 5).sigmas == SIGMAS_HOLD;
        assert_int_equal(sample_values(i, 100, 3).sigmas, SIGMAS_TOO_SMALL);
        assert_int_equal(sample_values(i, 100, 9).sigmas, SIGMAS_TOO_LARGE);
    }
    assert_true(upheld >= 90);
    assert_int_equal(sample_values(1, 1, 5).sigmas, SIGMAS_UNTESTED);
    assert_int_equal(sample_values(1, 100, NAN).sigmas, SIGMAS_UNSTATED);
}

static void a_perfect_score_of_few_is_not_certain(void **state)
{
    (void)state;
    scored_value values[10];
    for (int i = 0; i < 10; i++)
        values[i] = (scored_value){7, 7, NAN, i, 0};
    const value_figures figures = values_score(values, 10);
    assert_true(fabs(figures.within[0].low - 0.7225) < 1e-4); /* Wilson's, for 10 of 10 */
    assert_true(isnan(figures.r2.value));
    assert_true(isnan(values_score(values, 1).within[0].low));
    assert_true(isnan(values_score(NULL, 0).mae.value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(intervals_of_boxes_hold),
                                       cmocka_unit_test(intervals_of_values_hold),
                                       cmocka_unit_test(stated_deviations_are_judged),
                                       cmocka_unit_test(a_perfect_score_of_few_is_not_certain)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
