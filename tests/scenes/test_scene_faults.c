/* Telemetry, mounts and lenses that are not as told, and ground that changes. The scanner may fall
 * silent, but what it says must hold. */
#include "tally.h"

enum { FRAMES_PER_S = 10 };

typedef struct {
    void (*spoil)(trial *run, int frame);
    int frames, heights, wrong_heights, sites, last_site_frame;
} witness;

static trial_setup with_default_sigmas(int case_number, double height_m)
{
    trial_setup setup = trial_defaults(tally_seed(case_number), height_m);
    setup.telemetry.default_sigmas = true;
    return setup;
}

static void fly(witness *seen, trial *run, double seconds, xyz move_m)
{
    const trial_leg leg = {
        .frames = (int)(seconds * FRAMES_PER_S), .seconds = seconds, .move_m = move_m};
    for (int i = 0; i < leg.frames; i++) {
        trial_advance(run, &leg);
        if (seen->spoil)
            seen->spoil(run, seen->frames);
        assert_int_equal(trial_scan(run), ALIGHT_OK);
        const alight_result *result = &run->result;
        seen->frames++;
        seen->heights += !isnan(result->height_m);
        seen->wrong_heights +=
            fabs(result->height_m - trial_true_height_m(run)) > 3 * result->height_sigma_m;
        seen->sites += result->has_site;
        seen->last_site_frame = result->has_site ? seen->frames : seen->last_site_frame;
    }
}

/* Frees the world. */
static witness fly_once(const trial_setup *setup, scene *world, void (*spoil)(trial *, int),
                        double seconds, xyz move_m)
{
    witness seen = {.spoil = spoil};
    trial run = trial_open(world, setup);
    fly(&seen, &run, seconds, move_m);
    trial_close(&run);
    free(world);
    return seen;
}

static void expect_true_heights(witness seen)
{
    assert_int_equal(seen.wrong_heights, 0);
    assert_true(seen.heights >= seen.frames / 2);
}

static void stick(trial *run, int frame)
{
    static alight_pose held;
    if (frame <= 30)
        held = run->frame.pose;
    run->frame.pose.north_m = held.north_m;
    run->frame.pose.east_m = held.east_m;
}

static void step_early(trial *run, int frame)
{
    run->frame.pose.north_m += frame >= 8 ? 5 : 0;
}

static void step_late(trial *run, int frame)
{
    run->frame.pose.north_m += frame >= 40 ? 5 : 0;
}

static void a_gps_that_sticks_or_steps(void **state)
{
    (void)state;
    void (*const faults[])(trial *, int) = {stick, step_early, step_late};
    for (int i = 0; i < 3; i++) {
        const trial_setup setup = with_default_sigmas(7000 + i, 30);
        expect_true_heights(
            fly_once(&setup, tally_ground(&setup, 0), faults[i], 10, (xyz){50, 0, 0}));
    }
}

static void step_barometer(trial *run, int frame)
{
    run->frame.pose.down_m += frame >= 60 ? 4 : 0;
}

static void a_barometer_that_steps(void **state)
{
    (void)state;
    trial_setup setup = with_default_sigmas(7100, 30);
    setup.telemetry.no_horizontal = true;
    expect_true_heights(
        fly_once(&setup, tally_ground(&setup, 0), step_barometer, 12, (xyz){0, 0, 22}));
}

static void a_descent_on_a_shed_gives_the_height_above_it(void **state)
{
    (void)state;
    const trial_setup setup = with_default_sigmas(7200, 40);
    scene *world = tally_ground(&setup, 0);
    scene_add_box(world, (scene_plot){0, 0, 5, 5, 0}, 6);
    expect_true_heights(fly_once(&setup, world, NULL, 12, (xyz){0, 0, 26}));
}

static void hide_mount(trial *run, int frame)
{
    (void)frame;
    run->frame.pose.mount_pitch_deg = 0;
}

/* In one of the two the mount's error makes the slope look level. */
static void a_camera_mounted_askew_is_found_out_by_the_track(void **state)
{
    (void)state;
    for (int azimuth_deg = 0; azimuth_deg <= 180; azimuth_deg += 180) {
        trial_setup setup = with_default_sigmas(7300, 30);
        setup.start.mount_pitch_deg = 15;
        const witness seen = fly_once(&setup, scene_create(setup.seed, 15, azimuth_deg), hide_mount,
                                      6, (xyz){30, 0, 0});
        assert_true(seen.last_site_frame <= 25);
    }
}

static void a_fisheye_given_as_a_field_of_view(void **state)
{
    (void)state;
    trial_setup setup = with_default_sigmas(7400, 30);
    setup.lens.lens_model = ALIGHT_LENS_FISHEYE;
    setup.lens.fx_px = setup.lens.fy_px = 640 / (120 * RAD_PER_DEG);
    setup.camera = alight_camera_from_fov(640, 480, 120);
    const witness seen = fly_once(&setup, tally_ground(&setup, 12), NULL, 6, (xyz){30, 0, 0});
    assert_int_equal(seen.sites + seen.wrong_heights, 0);
}

/* tally_fly judges every site against the world as it then is. */
static void a_car_that_parks_on_the_site_in_a_hover(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(7500, 15);
    scene *world = tally_ground(&setup, 0);
    tally sum = {0};
    trial run = trial_open(world, &setup);
    tally_settle(&sum, &run, tally_video(&setup, 2, 4));
    assert_true(run.result.has_site);
    const xyz at_m = trace_pixel(world, &setup.lens, &run.truth, run.result.site.place.x_px,
                                 run.result.site.place.y_px)
                         .point_m;
    scene_add_box(world, (scene_plot){at_m.x, at_m.y, 4, 1.8, 0}, 1.5);
    tally_fly(&sum, &run, tally_video(&setup, 1, 0));
    trial_close(&run);
    free(world);
    tally_report(&sum, "a car on the site");
    assert_int_equal(sum.overstated_radii, 0);
    assert_int_equal(sum.heights, sum.frames);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gps_that_sticks_or_steps),
        cmocka_unit_test(a_barometer_that_steps),
        cmocka_unit_test(a_descent_on_a_shed_gives_the_height_above_it),
        cmocka_unit_test(a_camera_mounted_askew_is_found_out_by_the_track),
        cmocka_unit_test(a_fisheye_given_as_a_field_of_view),
        cmocka_unit_test(a_car_that_parks_on_the_site_in_a_hover),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
