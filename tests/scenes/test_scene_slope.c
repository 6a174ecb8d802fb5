/* Slope against gravity, and whether its deviation tells the truth. */
#include "tally.h"
#include <stdio.h>

typedef void pass_function(tally *sum, const scene *world, trial_setup setup);

/* bias_share is the part of the 0.3 degree attitude error's variance that never averages out. */
static void expect_planes(const char *title, int first_case, int planes, pass_function *fly_pass,
                          double bias_share)
{
    tally sum = {0};
    for (int plane = 0; plane < planes; plane++) {
        trial_setup setup = tally_setup(first_case + plane, 30);
        setup.telemetry.attitude_bias_deg = 0.3 * sqrt(bias_share);
        setup.telemetry.attitude_noise_deg = 0.3 * sqrt(1 - bias_share);
        scene *world = tally_ground(&setup, 60.0 * plane / (planes - 1));
        fly_pass(&sum, world, setup);
        free(world);
    }
    tally_report(&sum, title);
    assert_true(figures_percent_within(&sum.slope_error_deg, 1) >= 90);
    assert_true(figures_percent_within(&sum.slope_error_sigmas, 2) >= 90);
    assert_true(figures_quantile(&sum.slope_sigma_deg, 0.5) <= 1);
    assert_true(figures_percent_within(&sum.height_error_sigmas, 2) >= 90);
    assert_true(figures_quantile(&sum.height_sigma_percent, 0.5) <= 5);
}

/* These counts of planes keep the true slopes off the limit itself. */
enum { PHOTO_PLANES = 34, VIDEO_PLANES = 16 };

static void photos_of_planes_with_attitude_noise(void **state)
{
    (void)state;
    expect_planes("planes, photos, noise", 100, PHOTO_PLANES, tally_photo_pass, 0);
}

static void photos_of_planes_with_attitude_bias(void **state)
{
    (void)state;
    expect_planes("planes, photos, bias", 200, PHOTO_PLANES, tally_photo_pass, 0.5);
}

static void video_of_planes_with_attitude_noise(void **state)
{
    (void)state;
    expect_planes("planes, video, noise", 300, VIDEO_PLANES, tally_video_pass, 0);
}

static void video_of_planes_with_attitude_bias(void **state)
{
    (void)state;
    expect_planes("planes, video, bias", 400, VIDEO_PLANES, tally_video_pass, 0.5);
}

/* A telemetry file does not say how good it is. */
static void default_deviations_are_enough(void **state)
{
    (void)state;
    tally sum = {0};
    for (int plane = 0; plane < 10; plane++) {
        trial_setup setup = tally_setup(500 + plane, 60);
        setup.telemetry.default_sigmas = true;
        scene *world = tally_ground(&setup, 0.4 * plane);
        tally_photo_pass(&sum, world, setup);
        free(world);
    }
    tally_report(&sum, "default deviations");
    tally_expect_level_ground(&sum);
}

/* The surface that the mask shows where a point of the world is seen. */
static int surface_over(const trial *run, xyz point_m)
{
    enum { COLUMNS = 80, ROWS = 60, CELL_PX = 8 };
    uint8_t mask[COLUMNS * ROWS];
    alight_scanner_mask(run->scanner, mask, COLUMNS, ROWS);
    const viewpoint view = optics_viewpoint(&run->truth);
    const xyz ray = xyz_along(point_m, view.centre_m, -1);
    const double px_per_m = run->setup.lens.fx_px / xyz_dot(ray, view.forward);
    const int column = (int)(COLUMNS / 2.0 + xyz_dot(ray, view.right) * px_per_m / CELL_PX);
    const int row = (int)(ROWS / 2.0 + xyz_dot(ray, view.down) * px_per_m / CELL_PX);
    assert_true(column >= 0 && column < COLUMNS && row >= 0 && row < ROWS);
    return mask[row * COLUMNS + column];
}

static void two_faces_of_a_roof_are_two_surfaces(void **state)
{
    (void)state;
    enum { ROOFS = 6 };
    tally sum = {0};
    figures error_deg = {0};
    int split = 0;
    int unsafe = 0;
    for (int roof = 0; roof < ROOFS; roof++) {
        const double pitch_deg = 15 + 5 * roof;
        trial_setup setup = tally_setup(600 + roof, 30);
        const double ridge_deg = setup.start.yaw_deg + 35 * roof;
        const trial_leg leg = roof % 2 ? tally_video(&setup, 2, 6) : tally_photos(&setup, 3, 4);
        setup.start.north_m = -leg.move_m.x;
        setup.start.east_m = -leg.move_m.y;
        scene *world = tally_ground(&setup, 0);
        scene_add_house(world, (scene_plot){0, 0, 14, 10, ridge_deg}, 3, pitch_deg);
        trial run = trial_open(world, &setup);
        tally_fly(&sum, &run, leg);
        int faces[2];
        for (int side = 0; side < 2; side++) {
            const xyz over_m =
                xyz_along((xyz){0, 0, -50}, xyz_bearing(ridge_deg + 90), side ? 2.5 : -2.5);
            faces[side] = surface_over(&run, trace_ray(world, over_m, (xyz){0, 0, 1}).point_m);
            const alight_surface *face =
                faces[side] < run.result.surface_count ? &run.result.surfaces[faces[side]] : NULL;
            figures_add(&error_deg, face ? fabs(face->slope_deg - pitch_deg) : NAN);
            unsafe += face && face->verdict == ALIGHT_UNSAFE && face->why == ALIGHT_WHY_SLOPE;
        }
        split += faces[0] != faces[1];
        trial_close(&run);
        free(world);
    }
    printf("roofs: %d of %d split, %d faces unsafe for slope, error median %.2f, worst %.2f deg\n",
           split, ROOFS, unsafe, figures_quantile(&error_deg, 0.5),
           figures_quantile(&error_deg, 1));
    tally_report(&sum, "roofs");
    assert_int_equal(split, ROOFS);
    assert_int_equal(unsafe, 2 * ROOFS);
    assert_true(figures_quantile(&error_deg, 1) <= 2);
}

/* A straight track leaves the roll about it open. A camera rolled with a hillside sees the same
 * pictures as a level one over level ground, so neither may get a site. */
static void without_attitude_a_straight_line_gives_no_site(void **state)
{
    (void)state;
    tally sum = {0};
    for (int flight = 0; flight < 4; flight++) {
        trial_setup setup = tally_setup(700 + flight, 30);
        setup.telemetry.no_tilt = setup.telemetry.no_yaw = true;
        setup.start.roll_deg = flight < 2 ? 0 : 15;
        scene *world = scene_create(setup.seed, setup.start.roll_deg, setup.start.yaw_deg + 90);
        (flight % 2 ? tally_video_pass : tally_photo_pass)(&sum, world, setup);
        free(world);
    }
    tally_report(&sum, "no attitude, straight line");
    assert_int_equal(sum.sites, 0);
    assert_true(figures_quantile(&sum.slope_sigma_deg, 0) >= 5);
    assert_true(figures_percent_within(&sum.slope_error_sigmas, 2) >= 90);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(photos_of_planes_with_attitude_noise),
        cmocka_unit_test(photos_of_planes_with_attitude_bias),
        cmocka_unit_test(video_of_planes_with_attitude_noise),
        cmocka_unit_test(video_of_planes_with_attitude_bias),
        cmocka_unit_test(default_deviations_are_enough),
        cmocka_unit_test(two_faces_of_a_roof_are_two_surfaces),
        cmocka_unit_test(without_attitude_a_straight_line_gives_no_site),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
