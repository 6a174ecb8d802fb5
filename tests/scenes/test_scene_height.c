/* Height above ground. The telemetry's zero is 57 m from the ground, so echoing it fails. */
#include "tally.h"

/* 20 m up or down between 10 and 30 m, drifting a little in the wind. The second half counts. */
static void expect_barometer(const char *title, int case_number, double sink_m, bool has_attitude)
{
    trial_setup setup = tally_setup(case_number, 20 + sink_m / 2);
    setup.telemetry.no_horizontal = true;
    setup.telemetry.no_tilt = setup.telemetry.no_yaw = !has_attitude;
    setup.telemetry.position_noise_m = 0.2;
    scene *world = tally_ground(&setup, 3);
    trial_leg half = tally_video(&setup, 4, 0.1);
    half.move_m.z = sink_m / 2;
    tally sum = {0};
    trial run = trial_open(world, &setup);
    tally_settle(&sum, &run, half);
    tally_fly(&sum, &run, half);
    const double last_error = fabs(run.result.height_m / trial_true_height_m(&run) - 1);
    trial_close(&run);
    free(world);
    tally_report(&sum, title);
    assert_true(figures_percent_within(&sum.height_error_percent, 2) >= 90);
    assert_true(last_error <= 0.02);
    assert_true(figures_percent_within(&sum.height_error_sigmas, 3) >= 90);
}

static void a_descent_on_a_barometer(void **state)
{
    (void)state;
    expect_barometer("barometer, descent", 1000, 20, true);
}

static void a_climb_on_a_barometer(void **state)
{
    (void)state;
    expect_barometer("barometer, climb", 1001, -20, true);
}

static void a_descent_on_a_barometer_without_attitude(void **state)
{
    (void)state;
    expect_barometer("barometer, descent, no attitude", 1002, 20, false);
}

/* Errors within one flight go together, so deviations are judged over many short ones. */
static void photos_on_a_barometer_have_honest_deviations(void **state)
{
    (void)state;
    tally sum = {0};
    for (int flight = 0; flight < 12; flight++) {
        const double step_m = flight % 2 ? 2 : -2;
        trial_setup setup = tally_setup(1100 + flight, 20 + 6 * step_m);
        setup.telemetry.no_horizontal = true;
        setup.telemetry.position_noise_m = 0.2;
        scene *world = tally_ground(&setup, flight);
        trial run = trial_open(world, &setup);
        tally_settle(&sum, &run, (trial_leg){.frames = 7, .seconds = 7, .move_m.z = 7 * step_m});
        tally_fly(&sum, &run, (trial_leg){.frames = 4, .seconds = 4, .move_m.z = 4 * step_m});
        trial_close(&run);
        free(world);
    }
    tally_report(&sum, "barometer, photos");
    assert_true(figures_quantile(&sum.height_error_percent, 0.5) <= 2);
    assert_true(figures_percent_within(&sum.height_error_sigmas, 2) >= 90);
    assert_true(figures_quantile(&sum.height_sigma_percent, 0.5) <= 5);
}

static void expect_no_scale(const char *title, trial_setup setup)
{
    tally sum = {0};
    scene *world = tally_ground(&setup, 0);
    tally_photo_pass(&sum, world, setup);
    tally_video_pass(&sum, world, setup);
    free(world);
    tally_report(&sum, title);
    assert_int_equal(sum.heights, 0);
    assert_int_equal(sum.sites, 0);
    assert_int_equal(sum.why_no_height, ALIGHT_WHY_SCALE);
}

static void no_telemetry_gives_no_height(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(1200, 30);
    setup.telemetry = (trial_telemetry){.no_horizontal = true,
                                        .no_vertical = true,
                                        .no_tilt = true,
                                        .no_yaw = true,
                                        .default_sigmas = true};
    expect_no_scale("no telemetry", setup);
}

static void a_barometer_in_level_flight_gives_no_height(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(1201, 30);
    setup.telemetry.no_horizontal = true;
    setup.telemetry.position_noise_m = 0.2;
    expect_no_scale("barometer, level flight", setup);
}

static void every_height_from_2_to_500_m(void **state)
{
    (void)state;
    const double heights_m[] = {2, 5, 15, 50, 150, 500};
    tally sum = {0};
    for (int i = 0; i < (int)(sizeof heights_m / sizeof *heights_m); i++) {
        trial_setup setup = tally_setup(1300 + i, heights_m[i]);
        setup.telemetry.position_noise_m = fmin(heights_m[i] / 1000, 0.1);
        scene *world = tally_ground(&setup, 4);
        tally_photo_pass(&sum, world, setup);
        free(world);
    }
    tally_report(&sum, "2 to 500 m");
    assert_true(figures_percent_within(&sum.height_error_percent, 2) >= 90);
}

static void over_a_building_the_height_is_to_its_roof(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(1400, 40);
    scene *world = tally_ground(&setup, 0);
    scene_add_box(world, (scene_plot){0, 0, 26, 10, setup.start.yaw_deg}, 8);
    tally sum = {0};
    tally_photo_pass(&sum, world, setup);
    tally_video_pass(&sum, world, setup);
    free(world);
    tally_report(&sum, "over a flat roof");
    assert_true(figures_percent_within(&sum.height_error_percent, 4) >= 90); /* ground: 25 % */
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_descent_on_a_barometer),
        cmocka_unit_test(a_climb_on_a_barometer),
        cmocka_unit_test(a_descent_on_a_barometer_without_attitude),
        cmocka_unit_test(photos_on_a_barometer_have_honest_deviations),
        cmocka_unit_test(no_telemetry_gives_no_height),
        cmocka_unit_test(a_barometer_in_level_flight_gives_no_height),
        cmocka_unit_test(every_height_from_2_to_500_m),
        cmocka_unit_test(over_a_building_the_height_is_to_its_roof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
