/* Lenses, mounts and pixel formats. */
#include "tally.h"
#include <stdio.h>

/* Four flights with the camera of `like`. The first photo of each settles. */
static void fly_strips(tally *sum, const char *title, const trial_setup *like, int first_case)
{
    for (int flight = 0; flight < 4; flight++) {
        const trial_setup drawn = tally_setup(first_case + flight, 40);
        trial_setup setup = *like;
        setup.seed = drawn.seed;
        setup.start.yaw_deg = drawn.start.yaw_deg;
        scene *world = tally_ground(&setup, flight);
        trial run = trial_open(world, &setup);
        tally_settle(sum, &run, tally_photos(&setup, 1, 12));
        tally_fly(sum, &run, tally_photos(&setup, 4, 12));
        trial_close(&run);
        free(world);
    }
    printf("%s: sites miss their true place by at most %.2f m\n", title,
           figures_quantile(&sum->site_miss_m, 1));
    tally_report(sum, title);
}

static void expect_as_good_as_plain(const char *title, const trial_setup *like, int first_case)
{
    tally sum = {0};
    fly_strips(&sum, title, like, first_case);
    tally_expect_level_ground(&sum);
    assert_true(figures_quantile(&sum.site_miss_m, 1) <= 1.5);
}

static void calibrated_distortion(void **state)
{
    (void)state;
    trial_setup setup = trial_defaults(0, 40);
    setup.lens = (alight_camera){.width_px = 640,
                                 .height_px = 480,
                                 .fx_px = 470,
                                 .fy_px = 462,
                                 .cx_px = 331,
                                 .cy_px = 228,
                                 .distortion = {-0.22, 0.07, 0.002, -0.003},
                                 .calibrated = true};
    setup.camera = setup.lens;
    expect_as_good_as_plain("calibrated barrel", &setup, 5000);
}

static void a_calibrated_fisheye(void **state)
{
    (void)state;
    trial_setup setup = trial_defaults(0, 40);
    setup.lens.lens_model = ALIGHT_LENS_FISHEYE;
    setup.lens.fx_px = setup.lens.fy_px = 340;
    setup.lens.distortion[0] = -0.03;
    setup.camera = setup.lens;
    expect_as_good_as_plain("calibrated fisheye", &setup, 5100);
}

static void expect_unknown_distortion(const char *title, double k1, int first_case)
{
    trial_setup setup = trial_defaults(0, 40);
    setup.lens.distortion[0] = k1;
    setup.camera = alight_camera_from_fov(640, 480, 70);
    tally sum = {0};
    fly_strips(&sum, title, &setup, first_case);
    assert_true(figures_percent_within(&sum.height_error_percent, 6) >= 90);
    assert_true(figures_percent_within(&sum.height_error_sigmas, 2) >= 90);
    assert_true(figures_percent_within(&sum.slope_error_sigmas, 2) >= 90);
    assert_true(sum.sites >= 0.75 * sum.frames);
}

static void barrel_distortion_that_nobody_measured(void **state)
{
    (void)state;
    expect_unknown_distortion("unknown barrel", -0.1, 5200);
}

static void pincushion_distortion_that_nobody_measured(void **state)
{
    (void)state;
    expect_unknown_distortion("unknown pincushion", 0.05, 5300);
}

/* The ground under the camera stays in the picture. */
static void an_oblique_mount(void **state)
{
    (void)state;
    trial_setup setup = trial_defaults(0, 40);
    setup.start.mount_roll_deg = 5;
    setup.start.mount_pitch_deg = 20;
    setup.start.mount_yaw_deg = 90;
    setup.start.pitch_deg = -8;
    expect_as_good_as_plain("mount 20 degrees to the right", &setup, 5400);
}

/* The ground under the camera is out of the picture, so no height is owed; a wrong one is not
 * allowed. */
static void a_mount_that_looks_ahead(void **state)
{
    (void)state;
    trial_setup setup = trial_defaults(0, 40);
    setup.start.mount_pitch_deg = 45;
    tally sum = {0};
    fly_strips(&sum, "mount 45 degrees ahead", &setup, 5500);
    assert_true(figures_percent_within(&sum.slope_error_deg, 1) >= 90);
    assert_true(sum.sites >= 0.75 * sum.frames);
    assert_true(figures_quantile(&sum.site_miss_m, 1) <= 2.5);
    assert_true(sum.heights == 0 || figures_percent_within(&sum.height_error_sigmas, 3) >= 90);
}

static void rgb_pixels(void **state)
{
    (void)state;
    trial_setup setup = trial_defaults(0, 40);
    setup.colour = true;
    expect_as_good_as_plain("RGB", &setup, 5600);
}

/* Sites must come back in the camera's pixels, or they miss their true place. */
static void a_scaled_down_picture(void **state)
{
    (void)state;
    trial_setup setup = trial_defaults(0, 40);
    setup.camera = setup.lens = optics_pinhole(4000, 3000, 70);
    setup.shrink = 4;
    expect_as_good_as_plain("12 megapixels at a quarter", &setup, 5700);
}

static void a_large_picture_with_odd_sides(void **state)
{
    (void)state;
    trial_setup setup = trial_defaults(0, 40);
    setup.camera = setup.lens = optics_pinhole(1201, 1603, 60);
    expect_as_good_as_plain("1201x1603", &setup, 5800);
}

static void a_small_picture(void **state)
{
    (void)state;
    trial_setup setup = trial_defaults(0, 40);
    setup.camera = setup.lens = optics_pinhole(320, 240, 70);
    expect_as_good_as_plain("320x240", &setup, 5900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calibrated_distortion),
        cmocka_unit_test(a_calibrated_fisheye),
        cmocka_unit_test(barrel_distortion_that_nobody_measured),
        cmocka_unit_test(pincushion_distortion_that_nobody_measured),
        cmocka_unit_test(an_oblique_mount),
        cmocka_unit_test(a_mount_that_looks_ahead),
        cmocka_unit_test(rgb_pixels),
        cmocka_unit_test(a_scaled_down_picture),
        cmocka_unit_test(a_large_picture_with_odd_sides),
        cmocka_unit_test(a_small_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
