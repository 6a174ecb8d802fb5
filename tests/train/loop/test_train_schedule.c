/* The learning rate against its formulas, and the time budget against a made-up clock. */
#include "cli/program.h"
#include "train/loop/schedule.h"

#include <math.h>

static void rates_follow_their_formulas(void **state)
{
    (void)state;
    train_settings settings = {.rate = 2, .warmup = 0.2, .final_rate = 0.1, .schedule = "cosine"};
    assert_double_equal(schedule_rate(&settings, 0, 0.01), 0.1, 1e-12);
    assert_double_equal(schedule_rate(&settings, 0.09, 0.01), 1, 1e-12);
    assert_double_equal(schedule_rate(&settings, 0.2, 0.01), 2, 1e-12);
    assert_double_equal(schedule_rate(&settings, 0.4, 0.01), 0.2 + 0.9 * (1 + M_SQRT1_2), 1e-12);
    assert_double_equal(schedule_rate(&settings, 1, 0.01), 0.2, 1e-12);
    settings.schedule = "linear";
    assert_double_equal(schedule_rate(&settings, 0.4, 0.01), 1.55, 1e-12);
    settings.schedule = "constant";
    assert_double_equal(schedule_rate(&settings, 0.9, 0.01), 2, 1e-12);
}

static void the_average_forgets_the_first_weights(void **state)
{
    (void)state;
    const train_settings settings = {.average = 0.99};
    assert_double_equal(schedule_average(&settings, 1), 0, 0);
    assert_double_equal(schedule_average(&settings, 11), 0.5, 1e-12);
    assert_double_equal(schedule_average(&settings, 100000), 0.99, 0);
}

/* A run of ten minutes, on a machine whose every task takes `slowing` times as long from half time.
 */
static void check_budget(double slowing)
{
    const double limit_s = 600, delivery_s = 30;
    time_budget budget = {.delivery_s = delivery_s};
    double now_s = 0, share_at_half = 0;
    for (int64_t step = 1; budget.share < 1; step++) {
        const double step_s = step == 1 ? 5 : now_s < limit_s / 2 ? 0.1 : 0.1 * slowing;
        const double before = budget.share;
        now_s += step_s;
        budget_pace(&budget, step, step_s);
        budget_spend(&budget, now_s, limit_s);
        assert_true(budget.share > before && budget.share < before + 0.01);
        share_at_half = now_s < limit_s / 2 ? budget.share : share_at_half;
    }
    const double end_s = now_s + delivery_s * slowing;
    assert_true(end_s <= limit_s && end_s > 0.95 * limit_s);
    assert_double_equal(share_at_half, 0.53, 0.01);
}

static void the_budget_ends_on_time_when_the_speed_changes(void **state)
{
    (void)state;
    check_budget(1);
    check_budget(3);
    check_budget(0.5);
}

static void without_minutes_time_uses_none_of_the_schedule(void **state)
{
    (void)state;
    time_budget budget = {0};
    budget_spend(&budget, 1e6, 0);
    assert_double_equal(budget.share, 0, 0);
    assert_double_equal(budget.spent_s, 1e6, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_follow_their_formulas),
        cmocka_unit_test(the_average_forgets_the_first_weights),
        cmocka_unit_test(the_budget_ends_on_time_when_the_speed_changes),
        cmocka_unit_test(without_minutes_time_uses_none_of_the_schedule)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
