/* In video a key's sheet is measured over the frames after it. */
#include "motion/odometry.h"
#include "scenes/tally.h"

static odometry *open_odometry(const trial_setup *setup)
{
    odometry *motion = calloc(1, sizeof *motion);
    assert_non_null(motion);
    odometry_reset(motion, &setup->camera, 0.1, 0.75);
    return motion;
}

static void step(odometry *motion, trial *run, const trial_leg *leg)
{
    trial_advance(run, leg);
    odometry_step(motion, &run->frame.image, 1, &run->frame.pose, (vec3){0, 0, 0});
}

static void fly_until_a_sheet_is_pending(odometry *motion, trial *run, const trial_leg *leg)
{
    for (int frame = 0; frame < leg->frames && motion->draft.slices_left == 0; frame++)
        step(motion, run, leg);
    assert_true(motion->draft.slices_left > 1);
}

static void a_sheet_is_the_same_in_slices_as_at_once(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9100, 20);
    const trial_leg leg = tally_video(&setup, 2, 8);
    scene *world = tally_ground(&setup, 4);
    scene_add_house(world, (scene_plot){3, 2, 9, 7, 20}, 3, 30);
    trial run = trial_open(world, &setup);
    odometry *motion = open_odometry(&setup);
    fly_until_a_sheet_is_pending(motion, &run, &leg);

    sheet_draft *whole = calloc(1, sizeof *whole);
    assert_non_null(whole);
    sheet_draft_start(whole, &motion->draft.parallax.task, motion->draft.lengths, &motion->history,
                      1);
    assert_true(sheet_draft_advance(whole, false));
    const int serial = motion->map.serial;
    const double key_s = motion->time_s;
    while (motion->map.serial == serial && motion->time_s - key_s < 0.25)
        step(motion, &run, &leg);
    assert_int_equal(motion->map.serial, serial + 1);

    const sheet *sliced = &motion->map.sheets[motion->map.newest], *at_once = &whole->layer;
    const size_t cells = (size_t)sliced->ground.grid.columns * sliced->ground.grid.rows;
    assert_true(sliced->faces.count >= 3);
    assert_int_equal(sliced->faces.count, at_once->faces.count);
    assert_memory_equal(sliced->faces.facets, at_once->faces.facets,
                        sliced->faces.count * sizeof(facet));
    assert_memory_equal(sliced->faces.labels, at_once->faces.labels, cells);
    assert_memory_equal(sliced->ground.states, at_once->ground.states, cells);
    assert_memory_equal(sliced->ground.inverse_depths, at_once->ground.inverse_depths,
                        cells * sizeof(float));
    free(whole);
    free(motion);
    trial_close(&run);
    free(world);
}

static void a_slow_stream_gets_each_sheet_with_its_key(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9101, 20);
    trial_leg leg = tally_video(&setup, 4, 3);
    leg.frames = 16;
    scene *world = tally_ground(&setup, 0);
    trial run = trial_open(world, &setup);
    odometry *motion = open_odometry(&setup);
    for (int frame = 0; frame < leg.frames; frame++) {
        step(motion, &run, &leg);
        assert_int_equal(motion->map.serial, motion->chain_sheets);
    }
    assert_true(motion->map.serial >= 3);
    free(motion);
    trial_close(&run);
    free(world);
}

/* A car that arrives with the key is in the key's picture, so no later frame differs from it, and
 * the sheet that shows it is not ready. The others arrive just before, and while it is measured. */
static void a_car_is_avoided_whenever_it_arrives(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9102, 15);
    const trial_leg leg = tally_video(&setup, 2, 6), one = tally_video(&setup, 1.0 / 30, 6);
    scene *world = tally_ground(&setup, 0);
    trial run = trial_open(world, &setup);
    odometry *motion = open_odometry(&setup);
    fly_until_a_sheet_is_pending(motion, &run, &leg);
    const int key_frame = (int)lround(run.truth.time_s * 30);
    free(motion);
    trial_close(&run);

    tally sum = {0};
    for (int late = -1; late <= 2; late++) {
        world->solid_count = 0;
        run = trial_open(world, &setup);
        for (int frame = 1; frame < key_frame + late; frame++)
            tally_settle(&sum, &run, one);
        assert_true(run.result.has_site);
        const xyz at_m = trace_pixel(world, &setup.lens, &run.truth, run.result.site.place.x_px,
                                     run.result.site.place.y_px)
                             .point_m;
        scene_add_box(world, (scene_plot){at_m.x, at_m.y, 4, 1.8, 0}, 1.5);
        tally_fly(&sum, &run, tally_video(&setup, 0.3, 6));
        trial_close(&run);
    }
    free(world);
    tally_report(&sum, "a car that arrives around a key");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_is_the_same_in_slices_as_at_once),
        cmocka_unit_test(a_slow_stream_gets_each_sheet_with_its_key),
        cmocka_unit_test(a_car_is_avoided_whenever_it_arrives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
