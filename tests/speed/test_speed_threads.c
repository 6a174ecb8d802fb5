/* The built-in model beside motion, on a second thread. */
#include "scenes/tally.h"

/* To the bit, so that NAN equals NAN. */
#define assert_same(a, b) assert_memory_equal(&(a), &(b), sizeof(a))

static void assert_same_result(const alight_result *a, const alight_result *b)
{
    assert_same(a->height_m, b->height_m);
    assert_same(a->height_sigma_m, b->height_sigma_m);
    assert_int_equal(a->object_count, b->object_count);
    for (int i = 0; i < a->object_count; i++) {
        assert_same(a->objects[i].box, b->objects[i].box);
        assert_same(a->objects[i].score, b->objects[i].score);
    }
    assert_int_equal(a->surface_count, b->surface_count);
    for (int i = 0; i < a->surface_count; i++) {
        assert_same(a->surfaces[i].box, b->surfaces[i].box);
        assert_same(a->surfaces[i].slope_deg, b->surfaces[i].slope_deg);
        assert_int_equal(a->surfaces[i].verdict, b->surfaces[i].verdict);
    }
    assert_int_equal(a->why_no_site, b->why_no_site);
    if (a->has_site) {
        assert_same(a->site.place.x_px, b->site.place.x_px);
        assert_same(a->site.place.y_px, b->site.place.y_px);
        assert_same(a->site.radius_m, b->site.radius_m);
    }
}

static void two_threads_give_what_one_does(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9200, 20);
    setup.colour = setup.options.builtin_model = true;
    alight_options options = setup.options;
    options.threads = 2;
    alight_scanner *beside = NULL;
    assert_int_equal(alight_scanner_create(&options, &beside, NULL), ALIGHT_OK);
    scene *world = tally_ground(&setup, 0);
    scene_add_house(world, (scene_plot){3, 2, 9, 7, 20}, 3, 30);
    trial run = trial_open(world, &setup);
    const trial_leg leg = tally_video(&setup, 1, 8);
    for (int frame = 0; frame < leg.frames; frame++) {
        alight_result result;
        trial_advance(&run, &leg);
        assert_int_equal(trial_scan(&run), ALIGHT_OK);
        assert_int_equal(alight_scanner_scan(beside, &run.frame, &result, NULL), ALIGHT_OK);
        assert_same_result(&run.result, &result);
    }
    assert_true(run.result.surface_count >= 3 && isfinite(run.result.height_m));
    alight_scanner_destroy(beside);
    trial_close(&run);
    free(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(two_threads_give_what_one_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
