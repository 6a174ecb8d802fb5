/* What the scanner keeps, and what it doubts, in a slow flight near the ground. */
#include "landing.h"
#include <stdio.h>

/* In travel that moves the picture far more than the turns do. */
static void the_pictures_give_the_turn(void **state)
{
    (void)state;
    const trial_setup setup = landing_small_camera(9980, 6);
    script *play = script_open(tally_ground(&setup, 0), setup);
    const trial_leg leg = {.frames = 40, .seconds = 4, .move_m = {5, 2, 0}, .turn_deg = 40};
    assert_true(isnan(script_step(play, &leg)->turn_rad[0]));
    figures misses_deg = {0};
    for (int frame = 1; frame < leg.frames; frame++) {
        const viewpoint last = optics_viewpoint(&play->run.pictured);
        const double *turn_rad = script_step(play, &leg)->turn_rad;
        const viewpoint now = optics_viewpoint(&play->run.pictured);
        const xyz miss_rad = {turn_rad[0] - xyz_dot(now.down, last.forward),
                              turn_rad[1] - xyz_dot(now.forward, last.right),
                              turn_rad[2] - xyz_dot(now.right, last.down)};
        figures_add(&misses_deg, sqrt(xyz_dot(miss_rad, miss_rad)) / RAD_PER_DEG);
    }
    printf("the turn between frames: median error %.3f degrees, worst %.3f\n",
           figures_quantile(&misses_deg, 0.5), figures_quantile(&misses_deg, 1));
    assert_true(figures_quantile(&misses_deg, 0.5) < 0.06 &&
                figures_quantile(&misses_deg, 1) < 0.2);
    script_close(play);
}

/* The descent is too short for telemetry's stated deviations to show it. */
static void a_calm_hover_is_not_frozen_but_a_blind_descent_is(void **state)
{
    (void)state;
    trial_setup setup = landing_small_camera(9985, 5);
    setup.wobble_deg = 0;
    setup.telemetry = (trial_telemetry){
        .position_noise_m = 0.01, .attitude_noise_deg = 0.05, .default_sigmas = true};
    script *play = script_open(tally_ground(&setup, 0), setup);
    const trial_leg hover = script_leg(4, STAY);
    for (int frame = 0; frame < hover.frames; frame++)
        assert_int_not_equal(script_step(play, &hover)->why_no_site, ALIGHT_WHY_FROZEN);
    trial_leg blind = script_leg(1.2, (xyz){0, 0, 0.6});
    blind.picture = PICTURE_FROZEN_NOISY;
    assert_int_equal(script_fly(play, blind)->why_no_site, ALIGHT_WHY_FROZEN);
    blind = hover;
    blind.picture = PICTURE_FROZEN_NOISY;
    assert_int_equal(script_fly(play, blind)->why_no_site, ALIGHT_WHY_FROZEN);
    assert_int_not_equal(script_fly(play, script_leg(0.2, STAY))->why_no_site, ALIGHT_WHY_FROZEN);

    play->run.setup.telemetry.no_vertical = true;
    assert_int_equal(script_fly(play, hover)->why_no_site, ALIGHT_WHY_FROZEN);
    script_close(play);
}

static void a_held_site_keeps_its_height_through_blur(void **state)
{
    (void)state;
    script *play = landing_low_over_a_held_pad(9992);
    play->guess_factor = 2;
    play->guess_share = 0.3;
    trial_leg blurred = script_leg(2.5, (xyz){0, 0, 1.5});
    blurred.picture = PICTURE_BLACK;
    const alight_result *result = script_fly(play, blurred);
    assert_int_equal(result->height_from, ALIGHT_FROM_CARRIED);
    assert_float_equal(result->height_m, 1.5, 0.4);
    script_close(play);
}

/* A long hover, low and in gusts, fills the log of keys with travel that is lost in telemetry's
 * noise. */
static void the_scale_outlasts_a_low_hover(void **state)
{
    (void)state;
    trial_setup setup = landing_small_camera(9994, 6);
    setup.telemetry.default_sigmas = true;
    script *play = script_open(tally_ground(&setup, 0), setup);
    script_fly(play, script_leg(3, (xyz){6, 0, 0}));
    const alight_result *result = script_fly(play, script_leg(5, (xyz){0, 0, 5.2}));
    for (int gust = 0; gust < 24; gust++)
        script_fly(play, script_leg(0.5, (xyz){gust % 2 ? 0.3 : -0.3, 0, 0}));
    assert_int_equal(result->height_from, ALIGHT_FROM_MOTION);
    assert_float_equal(result->height_m, 0.8, 0.06);
    assert_true(result->height_sigma_m < 0.08);
    script_close(play);
}

static void a_model_that_found_too_little_water_clears_no_ground(void **state)
{
    (void)state;
    const trial_setup setup = landing_small_camera(9996, 8);
    script *play = script_open(tally_ground(&setup, 0), setup);
    const alight_result *result = script_fly(play, script_leg(2, (xyz){3, 0, 0}));
    const double shares[] = {0.7, 0.69, NAN};
    for (int i = 0; i < 3; i++) {
        play->info.water_found = shares[i];
        assert_true(script_fly(play, script_leg(0.1, STAY))->has_site);
        assert_int_equal(result->site.missing & ALIGHT_MISSING_HAZARDS,
                         i ? ALIGHT_MISSING_HAZARDS : 0);
    }
    script_close(play);
}

/* In the dark the model sees no water, and nothing else. */
static void dark_frames_lift_no_hazard(void **state)
{
    (void)state;
    for (int dark = 0; dark < 2; dark++) {
        script *play = landing_low_over_a_held_pad(9995);
        play->patches[0] = (script_patch){ALIGHT_HAZARD_VEHICLE, {1, 0, 0}, 0.4};
        assert_int_equal(script_fly(play, script_leg(1, STAY))->why_no_site, ALIGHT_WHY_VEHICLE);
        play->patches[0].radius_m = 0;
        play->actors[0].missed = dark;
        trial_leg leg = script_leg(1.5, (xyz){0.3, 0, 0});
        if (dark)
            leg.picture = PICTURE_BLACK;
        assert_int_equal(script_fly(play, leg)->pads[0].veto,
                         dark ? ALIGHT_WHY_VEHICLE : ALIGHT_WHY_NONE);
        script_close(play);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_pictures_give_the_turn),
        cmocka_unit_test(a_calm_hover_is_not_frozen_but_a_blind_descent_is),
        cmocka_unit_test(a_held_site_keeps_its_height_through_blur),
        cmocka_unit_test(the_scale_outlasts_a_low_hover),
        cmocka_unit_test(a_model_that_found_too_little_water_clears_no_ground),
        cmocka_unit_test(dark_frames_lift_no_hazard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
