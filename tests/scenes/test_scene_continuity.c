/* What the map keeps through hovers and bad frames, and when it must let go. */
#include "tally.h"
#include <stdio.h>

static trial_leg showing(trial_leg leg, trial_picture picture)
{
    leg.picture = picture;
    return leg;
}

/* Two seconds of sideways flight, which must end with a site. */
static trial after_a_pass(const scene *world, const trial_setup *setup)
{
    tally sum = {0};
    trial run = trial_open(world, setup);
    tally_settle(&sum, &run, tally_video(setup, 2, 4));
    assert_int_equal(sum.faults, 0);
    assert_true(run.result.has_site);
    return run;
}

static void a_site_stays_through_a_hover_and_a_descent(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(4000, 20);
    scene *world = tally_ground(&setup, 3);
    tally hover = {0};
    tally descent = {0};
    trial run = after_a_pass(world, &setup);
    tally_fly(&hover, &run, (trial_leg){.frames = 90, .seconds = 3, .turn_deg = 30});
    tally_fly(&descent, &run, (trial_leg){.frames = 150, .seconds = 5, .move_m.z = 13});
    trial_close(&run);
    free(world);
    printf("sites miss their true place by at most %.2f m in the hover, %.2f m in the descent\n",
           figures_quantile(&hover.site_miss_m, 1), figures_quantile(&descent.site_miss_m, 1));
    tally_report(&hover, "hover after a pass");
    tally_report(&descent, "descent from 20 to 7 m");
    assert_int_equal(hover.sites, hover.frames);
    assert_int_equal(descent.sites, descent.frames);
    tally_expect_level_ground(&hover);
    tally_expect_level_ground(&descent);
    assert_true(figures_quantile(&hover.site_miss_m, 1) <= 1);
    assert_true(figures_quantile(&descent.site_miss_m, 1) <= 1);
}

/* Straight below, a descent sees no relief of its own. */
static void a_hazard_stays_through_a_descent(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(4001, 20);
    const xyz end_m = tally_video(&setup, 2, 4).move_m;
    scene *world = tally_ground(&setup, 0);
    scene_add_box(world, (scene_plot){end_m.x, end_m.y, 1, 1, 0}, 0.6);
    tally sum = {0};
    trial run = after_a_pass(world, &setup);
    tally_fly(&sum, &run, (trial_leg){.frames = 120, .seconds = 4, .move_m.z = 11});
    trial_close(&run);
    free(world);
    tally_report(&sum, "descent over a box");
    assert_true(sum.sites >= 0.75 * sum.frames);
}

static void a_site_expires(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(4100, 20);
    setup.options.map_lifetime_s = 4;
    scene *world = tally_ground(&setup, 0);
    tally young = {0};
    tally old = {0};
    trial run = after_a_pass(world, &setup);
    tally_fly(&young, &run, (trial_leg){.frames = 20, .seconds = 2});
    tally_settle(&young, &run, (trial_leg){.frames = 25, .seconds = 2.5});
    tally_fly(&old, &run, (trial_leg){.frames = 20, .seconds = 2});
    trial_close(&run);
    free(world);
    tally_report(&young, "hover, first half of the lifetime");
    tally_report(&old, "hover, past the lifetime");
    assert_int_equal(young.sites, young.frames);
    assert_int_equal(old.sites, 0);
}

/* In a hover nothing could be measured again, so the site must come from the map. */
static void expect_map_survives(const char *title, int case_number, trial_picture bad)
{
    const trial_setup setup = tally_setup(case_number, 20);
    scene *world = tally_ground(&setup, 0);
    tally sum = {0};
    trial run = after_a_pass(world, &setup);
    tally_settle(&sum, &run, showing(tally_video(&setup, 1.0 / 30, 4), bad));
    tally_fly(&sum, &run, tally_video(&setup, 0.5, 0));
    trial_close(&run);
    free(world);
    tally_report(&sum, title);
    assert_int_equal(sum.sites, sum.frames);
    tally_expect_level_ground(&sum);
}

static void one_blurred_frame_does_not_lose_the_map(void **state)
{
    (void)state;
    expect_map_survives("after a blurred frame", 4200, PICTURE_BLURRED);
}

static void one_black_frame_does_not_lose_the_map(void **state)
{
    (void)state;
    expect_map_survives("after a black frame", 4201, PICTURE_BLACK);
}

static void one_repeated_frame_does_not_lose_the_map(void **state)
{
    (void)state;
    expect_map_survives("after a repeated frame", 4202, PICTURE_FROZEN);
}

static void a_picture_frozen_from_the_start_gives_nothing(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(4300, 20);
    scene *world = tally_ground(&setup, 0);
    tally sum = {0};
    for (int flight = 0; flight < 4; flight++) {
        const trial_leg leg = flight < 2 ? tally_video(&setup, 2, 4) : tally_photos(&setup, 4, 5);
        trial run = trial_open(world, &setup);
        tally_fly(&sum, &run, showing(leg, flight % 2 ? PICTURE_FROZEN : PICTURE_FROZEN_NOISY));
        trial_close(&run);
    }
    free(world);
    tally_report(&sum, "frozen from the start");
    assert_int_equal(sum.heights + sum.sites, 0);
    assert_int_equal(sum.why_no_site, ALIGHT_WHY_FROZEN);
}

/* Half a second is allowed for noticing, and a second and a half for recovering. */
static void expect_site_withdrawn(const char *title, int case_number, trial_picture bad,
                                  double speed_mps)
{
    const trial_setup setup = tally_setup(case_number, 20);
    scene *world = tally_ground(&setup, 0);
    tally blind = {0};
    tally recovered = {0};
    trial run = after_a_pass(world, &setup);
    tally_settle(&blind, &run, showing(tally_video(&setup, 0.5, speed_mps), bad));
    tally_fly(&blind, &run, showing(tally_video(&setup, 1, speed_mps), bad));
    tally_settle(&recovered, &run, tally_video(&setup, 1.5, 4));
    tally_fly(&recovered, &run, tally_video(&setup, 0.3, 4));
    trial_close(&run);
    free(world);
    tally_report(&blind, title);
    tally_report(&recovered, "live again");
    assert_int_equal(blind.heights + blind.sites, 0);
    tally_expect_level_ground(&recovered);
}

static void a_picture_that_freezes_in_flight(void **state)
{
    (void)state;
    expect_site_withdrawn("frozen in flight", 4400, PICTURE_FROZEN, 4);
}

static void a_picture_that_freezes_in_a_hover(void **state)
{
    (void)state;
    expect_site_withdrawn("frozen in a hover", 4401, PICTURE_FROZEN, 0);
}

/* As from a capture card behind a stalled video link. Only the telemetry gives it away. */
static void a_picture_that_freezes_under_fresh_noise(void **state)
{
    (void)state;
    expect_site_withdrawn("frozen with noise", 4402, PICTURE_FROZEN_NOISY, 4);
}

static void a_picture_that_stays_black(void **state)
{
    (void)state;
    expect_site_withdrawn("black", 4403, PICTURE_BLACK, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_site_stays_through_a_hover_and_a_descent),
        cmocka_unit_test(a_hazard_stays_through_a_descent),
        cmocka_unit_test(a_site_expires),
        cmocka_unit_test(one_blurred_frame_does_not_lose_the_map),
        cmocka_unit_test(one_black_frame_does_not_lose_the_map),
        cmocka_unit_test(one_repeated_frame_does_not_lose_the_map),
        cmocka_unit_test(a_picture_frozen_from_the_start_gives_nothing),
        cmocka_unit_test(a_picture_that_freezes_in_flight),
        cmocka_unit_test(a_picture_that_freezes_in_a_hover),
        cmocka_unit_test(a_picture_that_freezes_under_fresh_noise),
        cmocka_unit_test(a_picture_that_stays_black),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
