/* Choosing among pads, the way to a flag, and the search for people by turning. */
#include "bench.h"
#include "core/checks.h"

#define assert_state(b, name)                                                                      \
    assert_string_equal(alight_state_name((b).out.state), alight_state_name(ALIGHT_STATE_##name))

static alight_mark pad_at(int id, double north_m, double east_m, bool proven)
{
    return (alight_mark){.id = id,
                         .north_m = north_m,
                         .east_m = east_m,
                         .radius_m = 0.5,
                         .confirmed = true,
                         .proven = proven};
}

/* Indoors, with a camera that tilts or is fixed. The pad is at the origin. */
static bench beside_a_flag(bool tilting, double flag_north_m)
{
    alight_guide_options options = bench_in_control();
    options.target = ALIGHT_TARGET_FLAG;
    options.ceiling_m = 4.0;
    options.mount_pitch_deg = 45.0;
    options.tilting = tilting;
    bench b = bench_start(options);
    b.input.vehicle.down_m = -3.5;
    b.input.sight.flags[0] =
        (alight_mark){.id = 7, .north_m = flag_north_m, .down_m = -2, .confirmed = true};
    return b;
}

/* The vehicle obeys the orders to turn. Returns the turn to the right that they add up to. */
static double run_turning(bench *b, double seconds)
{
    double turned_deg = 0.0;
    for (long i = lround(seconds * ALIGHT_GUIDE_RATE_HZ); i > 0; i--) {
        bench_step(b);
        const double step_deg = b->out.yaw_rate_dps / ALIGHT_GUIDE_RATE_HZ;
        b->input.vehicle.yaw_deg = remainder(b->input.vehicle.yaw_deg + step_deg, 360.0);
        turned_deg += step_deg;
    }
    return turned_deg;
}

/* Half way round. */
static bench surveying(void)
{
    bench b = beside_a_flag(true, 3.0);
    b.input.sight.site_missing = ALIGHT_MISSING_PEOPLE;
    assert_near(run_turning(&b, 3.3), 175.0, 10.0);
    assert_state(b, SURVEY);
    return b;
}

static void a_flag_whose_way_is_blocked_counts_as_reached(void **unused)
{
    (void)unused;
    for (int blocked = 0; blocked < 2; blocked++) {
        bench b = beside_a_flag(true, 12.0);
        b.input.vehicle.down_m = -4.0;
        b.input.sight.pads[0] = b.input.sight.site = (alight_mark){0};
        b.input.sight.clearance_m = blocked ? 0.5 : 4.0;
        bench_run(&b, 4.5);
        assert_state(b, TO_FLAG);
        bench_run(&b, 1.5);
        assert_int_equal(b.out.state, blocked ? ALIGHT_STATE_SEARCH : ALIGHT_STATE_TO_FLAG);
        alight_guide_destroy(b.guide);
    }
}

static void indoors_it_does_not_back_away_from_the_flag(void **unused)
{
    (void)unused;
    bench b = beside_a_flag(true, 2.0);
    b.input.sight.pads[0] = b.input.sight.site = (alight_mark){0};
    bench_run(&b, 10.0);
    assert_state(b, SEARCH);
    assert_near(hypot(b.out.north_mps, b.out.east_mps), 0.0, 1e-9);
    alight_guide_destroy(b.guide);
}

static void a_pad_that_is_not_proven_is_left_for_one_that_is(void **unused)
{
    (void)unused;
    bench b = bench_start(bench_in_control());
    alight_mark *pads = b.input.sight.pads;
    pads[0].proven = false;
    pads[1] = pad_at(2, 5.0, 0.0, false);
    bench_run(&b, 1.0);
    assert_int_equal(b.out.hold_id, 1);
    pads[1].proven = true;
    pads[1].veto = ALIGHT_WHY_PERSON;
    bench_run(&b, 1.0);
    assert_int_equal(b.out.hold_id, 1);
    pads[1].veto = ALIGHT_WHY_NONE;
    bench_run(&b, 0.2);
    assert_int_equal(b.out.hold_id, 2);
    assert_int_equal(b.out.avoided, 0);
    alight_guide_destroy(b.guide);
}

static void a_pad_that_is_not_proven_gets_less_patience(void **unused)
{
    (void)unused;
    for (int way = 0; way < 4; way++) {
        const bool proven = way % 2, lost = way < 2;
        bench b = bench_start(bench_in_control());
        b.input.vehicle.down_m = -2.0;
        b.input.sight.pads[0].proven = proven;
        b.input.sight.site_missing = proven ? 0 : ALIGHT_MISSING_PAD;
        bench_run(&b, 0.5);
        bench_veto(&b, lost ? ALIGHT_WHY_LOST : ALIGHT_WHY_NONE);
        bench_run(&b, lost ? 3.0 : 9.0);
        assert_int_equal(b.out.hold_id, proven);
        alight_guide_destroy(b.guide);
    }
}

static void a_vetoed_platform_is_tried_again_and_no_look_alike_meanwhile(void **unused)
{
    (void)unused;
    bench b = beside_a_flag(true, 3.0);
    bench_run(&b, 1.0);
    bench_veto(&b, ALIGHT_WHY_PERSON);
    b.input.sight.pads[1] = pad_at(2, 3.0, 3.0, false);
    bench_run(&b, alight_guide_defaults().max_hold_s + 2.0);
    assert_state(b, SEARCH);
    bench_veto(&b, ALIGHT_WHY_NONE);
    bench_run(&b, 0.2);
    assert_int_equal(b.out.hold_id, 1);
    alight_guide_destroy(b.guide);
}

static void it_stays_by_a_vetoed_pad_and_tries_it_again(void **unused)
{
    (void)unused;
    for (int clears = 0; clears < 2; clears++) {
        bench b = bench_start(bench_in_control());
        b.input.vehicle.down_m = -12.0;
        bench_run(&b, 1.0);
        bench_veto(&b, ALIGHT_WHY_PERSON);
        bench_run(&b, alight_guide_defaults().max_hold_s + 13.0);
        assert_state(b, SEARCH);
        assert_true(hypot(b.out.way_north_m, b.out.way_east_m) < 4.1);
        bench_veto(&b, clears ? ALIGHT_WHY_NONE : ALIGHT_WHY_PERSON);
        bench_run(&b, 3.0);
        assert_int_equal(b.out.hold_id, clears);
        assert_int_equal(b.out.state == ALIGHT_STATE_HANDED_BACK, !clears);
        alight_guide_destroy(b.guide);
    }
}

static void a_pad_out_of_view_keeps_its_place_and_its_name(void **unused)
{
    (void)unused;
    bench b = bench_start(bench_in_control());
    bench_run(&b, 1.0);
    b.input.sight.pads[0].unseen_s = 2.0;
    b.input.sight.pads[0].north_m = 15.0;
    b.input.sight.pads[1] = pad_at(2, 0.3, 0.0, false);
    bench_run(&b, 2.0);
    assert_near(b.out.target_north_m, 0.0, 1e-9);
    assert_int_equal(b.out.hold_id, 1);
    b.input.sight.pads[1].proven = true;
    bench_step(&b);
    assert_int_equal(b.out.hold_id, 2);
    alight_guide_destroy(b.guide);
}

static void a_descent_to_a_pad_renews_half_of_the_patience(void **unused)
{
    (void)unused;
    const double hold_s = alight_guide_defaults().max_hold_s;
    bench b = bench_start(bench_in_control());
    bench_veto(&b, ALIGHT_WHY_OBSTACLE);
    bench_run(&b, 0.9 * hold_s);
    bench_veto(&b, ALIGHT_WHY_NONE);
    bench_run(&b, 0.5);
    assert_state(b, DESCEND);
    bench_veto(&b, ALIGHT_WHY_OBSTACLE);
    bench_run(&b, 0.45 * hold_s);
    assert_state(b, HOLD);
    bench_run(&b, 0.1 * hold_s);
    assert_state(b, SEARCH);
    alight_guide_destroy(b.guide);
}

static void a_pad_that_seems_suddenly_further_is_believed_slowly(void **unused)
{
    (void)unused;
    for (int further = 0; further < 2; further++) {
        bench b = bench_start(bench_in_control());
        bench_run(&b, 1.0);
        b.input.sight.pads[0].down_m = further ? 2.0 : -2.0;
        bench_run(&b, 0.5);
        assert_near(b.out.height_m, further ? 3.4 : 1.3, 0.1);
        alight_guide_destroy(b.guide);
    }
}

static void a_pad_that_leaps_aside_and_down_is_believed_slowly_too(void **unused)
{
    (void)unused;
    bench b = bench_start(bench_in_control());
    bench_run(&b, 1.0);
    bench_place_pad(&b, 2.0, 0.0);
    b.input.sight.pads[0].down_m = 2.0;
    bench_run(&b, 0.5);
    assert_near(b.out.target_north_m, 2.0, 0.01);
    assert_near(b.out.height_m, 3.35, 0.1);
    alight_guide_destroy(b.guide);
}

/* The vehicle obeys the orders to sink and climb, which must be careful near the ground. Returns
 * its least height. */
static double run_sinking(bench *b, double seconds)
{
    double *down_m = &b->input.vehicle.down_m, least_m = INFINITY;
    for (long i = lround(seconds * ALIGHT_GUIDE_RATE_HZ); i > 0; i--) {
        bench_step(b);
        assert_true(-*down_m > 3.7 || b->out.down_mps < 0.31);
        if (b->out.command == ALIGHT_COMMAND_VELOCITY)
            *down_m += b->out.down_mps / ALIGHT_GUIDE_RATE_HZ;
        least_m = fmin(least_m, -*down_m);
    }
    return least_m;
}

static void a_pad_placed_under_the_ground_is_not_followed_down(void **unused)
{
    (void)unused;
    const int missing[] = {0, ALIGHT_MISSING_PEOPLE, ALIGHT_MISSING_PAD};
    for (size_t i = 0; i < sizeof missing / sizeof *missing; i++) {
        bench b = beside_a_flag(true, 3.0);
        b.input.sight.site_missing = missing[i];
        b.input.sight.pads[0].down_m = 2.7;
        assert_near(run_sinking(&b, 8.0), 2.0, 0.05);
        assert_state(b, HOLD);
        assert_int_equal(b.out.reason, ALIGHT_REASON_LOST);
        b.input.sight.site_missing = 0;
        b.input.sight.pads[0].down_m = 0.0;
        assert_near(run_sinking(&b, 20.0), 0.5, 0.05);
        assert_state(b, LAND);
        alight_guide_destroy(b.guide);
    }
}

static void a_misplaced_pad_is_never_landed_on_and_the_flight_still_ends(void **unused)
{
    (void)unused;
    const struct {
        double down_m, commit_m, least_m;
    } cases[] = {
        {1.0, 0.5, 1.0}, {2.7, 0.5, 1.9}, {2.7, 3.0, 4.4}, {-2.7, 0.5, 3.5}, {-6.0, 0.5, 6.5}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        const bool drained = i % 2;
        alight_guide_options options = bench_in_control();
        options.commit_height_m = cases[i / 2].commit_m;
        bench b = bench_start(options);
        b.input.vehicle.down_m = -9.0;
        b.input.sight.pads[0].down_m = cases[i / 2].down_m;
        assert_true(run_sinking(&b, 40.0) > cases[i / 2].least_m);
        b.input.vehicle.battery = drained ? 0.02 : 0.8;
        assert_true(run_sinking(&b, drained ? 10.0 : options.max_flight_s) > cases[i / 2].least_m);
        assert_state(b, HANDED_BACK);
        alight_guide_destroy(b.guide);
    }
}

static void a_pad_a_little_off_the_ground_is_still_landed_on(void **unused)
{
    (void)unused;
    const double downs_m[] = {0.3, -0.8};
    for (size_t i = 0; i < sizeof downs_m / sizeof *downs_m; i++) {
        bench b = bench_start(bench_in_control());
        b.input.sight.pads[0].down_m = downs_m[i];
        assert_near(run_sinking(&b, 20.0), 0.5 - downs_m[i], 0.05);
        assert_state(b, LAND);
        alight_guide_destroy(b.guide);
    }
}

static void a_shed_that_was_measured_on_the_way_does_not_bar_the_pad(void **unused)
{
    (void)unused;
    bench b = bench_start(bench_in_control());
    b.input.vehicle.down_m = -8.0;
    b.input.vehicle.north_m = 4.0;
    b.guess_m = 5.0;
    bench_run(&b, 1.0);
    b.input.vehicle.north_m = 0.0;
    b.input.sight.height_measured = false;
    assert_near(run_sinking(&b, 30.0), 0.5, 0.05);
    assert_state(b, LAND);
    alight_guide_destroy(b.guide);
}

static void a_guessed_height_is_not_sunk_by_for_a_close_look(void **unused)
{
    (void)unused;
    bench b = bench_start(bench_in_control());
    b.input.sight.height_measured = false;
    b.input.sight.site_missing = ALIGHT_MISSING_PAD;
    assert_near(run_sinking(&b, 5.0), 3.0, 1e-9);
    assert_state(b, INSPECT);
    alight_guide_destroy(b.guide);
}

static void the_turn_waits_for_a_look_at_a_pad_in_doubt(void **unused)
{
    (void)unused;
    for (int lapsed = 0; lapsed < 2; lapsed++) {
        bench b = beside_a_flag(true, 3.0);
        bench_run(&b, lapsed * 1.0);
        b.input.sight.site_missing = ALIGHT_MISSING_PEOPLE | (lapsed ? 0 : ALIGHT_MISSING_PAD);
        assert_near(run_turning(&b, 2.5), 0.0, 1e-9);
        assert_state(b, SURVEY);
        assert_true(run_turning(&b, 3.0) > 60.0);
        alight_guide_destroy(b.guide);
    }
}

static void the_turn_goes_on_through_a_veto_of_the_ground(void **unused)
{
    (void)unused;
    bench b = surveying();
    bench_veto(&b, ALIGHT_WHY_VEGETATION);
    assert_near(run_turning(&b, 6.0), 185.0, 10.0);
    assert_state(b, HOLD);
    assert_true(b.out.down_mps <= 0.0);
    alight_guide_destroy(b.guide);
}

static void someone_far_off_is_watched_and_then_the_turn_goes_on(void **unused)
{
    (void)unused;
    bench b = surveying();
    b.input.sight.person = (alight_mark){.id = 9, .east_m = 11.0, .confirmed = true};
    bench_veto(&b, ALIGHT_WHY_PERSON);
    run_turning(&b, 1.0);
    bench_veto(&b, ALIGHT_WHY_NONE);
    run_turning(&b, 2.8);
    assert_state(b, HOLD);
    assert_near(b.input.vehicle.yaw_deg, 90.0, 3.0);
    assert_true(b.out.mount_pitch_deg > 55.0 && b.out.east_mps > 0.5);
    assert_near(run_turning(&b, 7.0), 270.0, 25.0);
    assert_near(b.out.mount_pitch_deg, 0.0, 1e-9);
    alight_guide_destroy(b.guide);
}

static void a_fixed_camera_stands_back_to_see_where_someone_was(void **unused)
{
    (void)unused;
    bench b = beside_a_flag(false, 3.0);
    bench_run(&b, 0.2);
    b.input.sight.person = (alight_mark){.id = 9, .east_m = 0.5, .confirmed = true};
    bench_veto(&b, ALIGHT_WHY_PERSON);
    bench_run(&b, 3.0);
    assert_near(b.out.north_mps, 0.0, 0.01);
    assert_true(b.out.east_mps < -0.5);
    alight_guide_destroy(b.guide);
}

static void a_fixed_camera_goes_round_a_pad_that_stays_vetoed(void **unused)
{
    (void)unused;
    bench b = beside_a_flag(false, 3.0);
    b.input.vehicle.east_m = -0.8; /* as far out as the clear disc lets it be */
    b.input.vehicle.yaw_deg = 90.0;
    bench_veto(&b, ALIGHT_WHY_OBSTACLE);
    bench_run(&b, 9.0);
    for (int i = 0; i < 3; i++) {
        bench_run(&b, 1.0);
        assert_true(b.out.north_mps > 0.47 && b.out.east_mps >= 0.0 && b.out.down_mps <= 0.0);
    }
    alight_guide_destroy(b.guide);
}

static void a_turn_that_would_expire_on_the_way_down_is_flown_again(void **unused)
{
    (void)unused;
    for (int long_hold = 0; long_hold < 2; long_hold++) {
        bench b = surveying();
        run_turning(&b, 4.0);
        b.input.sight.site_missing = 0;
        run_turning(&b, 0.5);
        bench_veto(&b, ALIGHT_WHY_OBSTACLE);
        run_turning(&b, long_hold ? 12.0 : 3.0);
        bench_veto(&b, ALIGHT_WHY_NONE);
        assert_near(run_turning(&b, 8.0), 360.0 * long_hold, 10.0);
        assert_state(b, DESCEND);
        alight_guide_destroy(b.guide);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flag_whose_way_is_blocked_counts_as_reached),
        cmocka_unit_test(indoors_it_does_not_back_away_from_the_flag),
        cmocka_unit_test(a_pad_that_is_not_proven_is_left_for_one_that_is),
        cmocka_unit_test(a_pad_that_is_not_proven_gets_less_patience),
        cmocka_unit_test(a_vetoed_platform_is_tried_again_and_no_look_alike_meanwhile),
        cmocka_unit_test(it_stays_by_a_vetoed_pad_and_tries_it_again),
        cmocka_unit_test(a_pad_out_of_view_keeps_its_place_and_its_name),
        cmocka_unit_test(a_descent_to_a_pad_renews_half_of_the_patience),
        cmocka_unit_test(a_pad_that_seems_suddenly_further_is_believed_slowly),
        cmocka_unit_test(a_pad_that_leaps_aside_and_down_is_believed_slowly_too),
        cmocka_unit_test(a_pad_placed_under_the_ground_is_not_followed_down),
        cmocka_unit_test(a_misplaced_pad_is_never_landed_on_and_the_flight_still_ends),
        cmocka_unit_test(a_pad_a_little_off_the_ground_is_still_landed_on),
        cmocka_unit_test(a_shed_that_was_measured_on_the_way_does_not_bar_the_pad),
        cmocka_unit_test(a_guessed_height_is_not_sunk_by_for_a_close_look),
        cmocka_unit_test(the_turn_waits_for_a_look_at_a_pad_in_doubt),
        cmocka_unit_test(the_turn_goes_on_through_a_veto_of_the_ground),
        cmocka_unit_test(someone_far_off_is_watched_and_then_the_turn_goes_on),
        cmocka_unit_test(a_fixed_camera_stands_back_to_see_where_someone_was),
        cmocka_unit_test(a_fixed_camera_goes_round_a_pad_that_stays_vetoed),
        cmocka_unit_test(a_turn_that_would_expire_on_the_way_down_is_flown_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
