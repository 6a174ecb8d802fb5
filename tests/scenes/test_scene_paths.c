/* Whether the way to a point is clear. */
#include "landing.h"

static void a_path_is_clear_only_where_it_is_measured(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9975, 14);
    setup.start.north_m = -4;
    scene *world = tally_ground(&setup, 0);
    scene_add_box(world, (scene_plot){4, 0, 1.5, 1.5, 0}, 3);
    scene_add_pond(world, (scene_pond){COVER_STILL_WATER, 0, -4, 1.8});
    script *play = script_open(world, setup);
    const alight_scanner *scanner = play->run.scanner;
    const xyz zero_m = setup.telemetry.origin_m;
    assert_int_equal(alight_scanner_path(scanner, zero_m.x, zero_m.y, NAN, 1).why,
                     ALIGHT_WHY_NO_PARALLAX);
    script_fly(play, script_leg(3, (xyz){6, 0, 0}));
    script_fly(play, script_leg(1, (xyz){-2, 0, 0}));

    alight_path path = alight_scanner_path(scanner, zero_m.x, zero_m.y + 4, zero_m.z - 3, 1);
    assert_int_equal(path.why, ALIGHT_WHY_NONE);
    assert_float_equal(path.clear_m, 4, 0.3);
    assert_float_equal(path.top_down_m, zero_m.z, 0.6);
    path = alight_scanner_path(scanner, zero_m.x + 3.5, zero_m.y, zero_m.z - 3.5, 1);
    assert_int_equal(path.why, ALIGHT_WHY_OBSTACLE);
    assert_true(path.below_m > 9.5 && path.below_m < 11.2);
    path = alight_scanner_path(scanner, zero_m.x, zero_m.y - 5, NAN, 1);
    assert_true(path.why == ALIGHT_WHY_NO_PARALLAX && path.clear_m < 2.5);
    path = alight_scanner_path(scanner, zero_m.x, zero_m.y + 40, NAN, 1);
    assert_true(path.why == ALIGHT_WHY_NO_PARALLAX && path.clear_m > 3 && path.clear_m < 12);
    assert_int_equal(alight_scanner_path(scanner, NAN, 0, NAN, 1).why, ALIGHT_WHY_NO_PARALLAX);
    script_close(play);
}

/* The ground under it is measured, and a crown just below the camera would show this far aside. */
static void foliage_beside_the_way_ends_a_clear_path(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9976, 14);
    setup.start.north_m = -4;
    script *play = script_open(tally_ground(&setup, 0), setup);
    const alight_scanner *scanner = play->run.scanner;
    const xyz zero_m = setup.telemetry.origin_m;
    script_fly(play, script_leg(2, (xyz){4, 0, 0}));
    assert_int_equal(alight_scanner_path(scanner, zero_m.x, zero_m.y + 5, NAN, 1).why,
                     ALIGHT_WHY_NONE);
    play->patches[0] = (script_patch){ALIGHT_HAZARD_VEGETATION, {4, 4, 0}, 1};
    script_fly(play, script_leg(0.6, STAY));
    const alight_path path = alight_scanner_path(scanner, zero_m.x, zero_m.y + 5, NAN, 1);
    assert_true(path.why == ALIGHT_WHY_NO_PARALLAX && path.clear_m < 3);
    assert_int_equal(alight_scanner_path(scanner, zero_m.x, zero_m.y - 5, NAN, 1).why,
                     ALIGHT_WHY_NONE);
    script_close(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_clear_only_where_it_is_measured),
        cmocka_unit_test(foliage_beside_the_way_ends_a_clear_path),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
