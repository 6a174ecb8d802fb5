/* Closed loops with the simulator's vehicle and sketched perception, on seeds not tuned on. */
#include "base/statistics.h"
#include "core/checks.h"
#include "guide/level.h"
#include "loop.h"

#include <stdio.h>

enum { FIRST_SEED = 7000, MANY = 60, FEW = 12 };

static double miss_m(const loop_outcome *outcome, vec3 point_m)
{
    return vec2_distance(level_of(outcome->end_m), level_of(point_m));
}

static void check_landings(alight_target target, double median_m, double p95_m)
{
    double misses_m[MANY];
    for (int i = 0; i < MANY; i++) {
        const loop_plan plan = loop_plan_for(target, FIRST_SEED + i);
        const loop_outcome outcome = loop_fly(plan);
        assert_true(outcome.landed);
        assert_true(outcome.highest_m < plan.options.ceiling_m + 0.3);
        assert_true(outcome.nearest_pole_m > 1.0);
        misses_m[i] = miss_m(&outcome, plan.world.sites[0].point_m);
    }
    const double median = quantile(misses_m, MANY, 0.5), p95 = quantile(misses_m, MANY, 0.95);
    printf("%s: miss %.3f m, 95th percentile %.3f m\n", alight_target_name(target), median, p95);
    assert_true(median <= median_m && p95 <= p95_m);
}

static void each_target_is_landed_on(void **unused)
{
    (void)unused;
    check_landings(ALIGHT_TARGET_PAD, 0.05, 0.12);
    check_landings(ALIGHT_TARGET_FLAG, 0.05, 0.12);
    check_landings(ALIGHT_TARGET_SITE, 0.15, 0.35);
}

static void it_stops_for_a_visitor_and_lands_when_they_have_gone(void **unused)
{
    (void)unused;
    double worst_m = 0.0;
    for (int i = 0; i < 3 * FEW; i++) {
        loop_plan plan = loop_plan_for((alight_target)(i / FEW), FIRST_SEED + i);
        plan.visit_s = 5.0;
        const loop_outcome outcome = loop_fly(plan);
        assert_true(outcome.landed && outcome.sank_m <= 0.5 && outcome.nearest_person_m > 5.0);
        worst_m = fmax(worst_m, outcome.sank_m);
    }
    printf("sank at most %.2f m after a person showed\n", worst_m);
}

static void someone_who_stays_ends_the_landing(void **unused)
{
    (void)unused;
    for (int i = 0; i < FEW; i++) {
        loop_plan plan = loop_plan_for((alight_target)(i % 3), FIRST_SEED + i);
        plan.visit_s = INFINITY;
        const loop_outcome outcome = loop_fly(plan);
        assert_int_equal(outcome.last.state, ALIGHT_STATE_HANDED_BACK);
        assert_int_equal(outcome.last.reason, ALIGHT_REASON_PERSON);
        assert_true(-outcome.end_m.z > 2.5);
    }
}

static void a_flawed_site_is_left_for_the_next(void **unused)
{
    (void)unused;
    for (int i = 0; i < FEW; i++) {
        loop_plan plan = loop_plan_for(ALIGHT_TARGET_SITE, FIRST_SEED + i);
        plan.world.sites[0].point_m = (vec3){0, 0, 0};
        plan.world.sites[0].flaw = ALIGHT_WHY_ROUGHNESS;
        sketch_add_site(&plan.world, (vec3){7, 7, 0}, 2.0);
        const loop_outcome outcome = loop_fly(plan);
        assert_true(outcome.landed && miss_m(&outcome, plan.world.sites[1].point_m) < 0.4);
    }
}

static void it_climbs_over_what_stands_on_the_way(void **unused)
{
    (void)unused;
    for (int i = 0; i < FEW; i++) {
        loop_plan plan = loop_plan_for(ALIGHT_TARGET_PAD, FIRST_SEED + i);
        plan.start_m.z = -14.0;
        plan.start_yaw_deg = 0.0;
        plan.world.has_height = true;
        plan.world.tower_m = (vec3){7, 0, -13.5};
        plan.world.sites[0].point_m = (vec3){14, 0, 0};
        const loop_outcome outcome = loop_fly(plan);
        assert_true(outcome.landed && outcome.nearest_tower_m > 1.3);
    }
}

static void the_way_to_a_platform_behind_the_flag_bends_round_the_pole(void **unused)
{
    (void)unused;
    for (int i = 0; i < FEW; i++) {
        loop_plan plan = loop_plan_for(ALIGHT_TARGET_FLAG, FIRST_SEED + i);
        plan.options.ceiling_m = 3.0;
        plan.start_yaw_deg = 0.0;
        plan.world.flag_m = (vec3){8, 0, -2.0};
        plan.world.sites[0].point_m = (vec3){10, 0.2, 0};
        const loop_outcome outcome = loop_fly(plan);
        assert_true(outcome.landed && outcome.nearest_pole_m > 0.9);
    }
}

static void a_camera_that_dies_stops_the_descent(void **unused)
{
    (void)unused;
    for (int i = 0; i < FEW; i++) {
        loop_plan plan = loop_plan_for(ALIGHT_TARGET_PAD, FIRST_SEED + i);
        plan.blind_below_m = 3.0;
        plan.options.max_hold_s = 3.0;
        const loop_outcome outcome = loop_fly(plan);
        assert_int_equal(outcome.last.state, ALIGHT_STATE_HANDED_BACK);
        assert_int_equal(outcome.last.reason, ALIGHT_REASON_NO_PICTURES);
        assert_true(-outcome.end_m.z > 2.3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_target_is_landed_on),
        cmocka_unit_test(it_stops_for_a_visitor_and_lands_when_they_have_gone),
        cmocka_unit_test(someone_who_stays_ends_the_landing),
        cmocka_unit_test(a_flawed_site_is_left_for_the_next),
        cmocka_unit_test(it_climbs_over_what_stands_on_the_way),
        cmocka_unit_test(the_way_to_a_platform_behind_the_flag_bends_round_the_pole),
        cmocka_unit_test(a_camera_that_dies_stops_the_descent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
