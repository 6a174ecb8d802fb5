/* The table's rows, one situation each, and setpoints and advice against geometry done by hand. */
#include "bench.h"
#include "core/checks.h"

#include <string.h>

static bench descending(void)
{
    bench b = bench_start(bench_in_control());
    bench_run(&b, 1.0);
    assert_int_equal(b.out.state, ALIGHT_STATE_DESCEND);
    assert_true(b.out.down_mps > 0.2);
    return b;
}

static void expect(const bench *b, alight_state state, alight_reason reason)
{
    assert_string_equal(alight_state_name(b->out.state), alight_state_name(state));
    assert_string_equal(alight_reason_name(b->out.reason), alight_reason_name(reason));
}

static void it_waits_to_be_offered_control(void **unused)
{
    (void)unused;
    bench b = bench_start(bench_in_control());
    b.input.vehicle.mode = ALIGHT_MODE_OTHER;
    bench_run(&b, 2.0);
    expect(&b, ALIGHT_STATE_STANDBY, ALIGHT_REASON_NOT_OFFERED);
    assert_int_equal(b.out.command, ALIGHT_COMMAND_READY);
    b.input.vehicle.mode = ALIGHT_MODE_OFFERED;
    b.input.vehicle.on_ground = true;
    bench_run(&b, 2.0);
    expect(&b, ALIGHT_STATE_STANDBY, ALIGHT_REASON_ON_GROUND);
    b.input.vehicle.on_ground = false;
    bench_step(&b);
    assert_int_equal(b.out.command, ALIGHT_COMMAND_VELOCITY);
    alight_guide_destroy(b.guide);
}

static void it_takes_off_only_with_leave_pictures_and_charge(void **unused)
{
    (void)unused;
    alight_guide_options options = bench_in_control();
    options.take_off = true;
    bench b = bench_start(options);
    b.input.vehicle.on_ground = true;
    b.input.vehicle.armed = b.has_pictures = false;
    bench_run(&b, 1.0);
    expect(&b, ALIGHT_STATE_STANDBY, ALIGHT_REASON_NO_PICTURES);
    b.has_pictures = b.input.sight.frozen = true; /* as a camera that stands still may seem */
    b.input.vehicle.battery = 0.2;
    bench_run(&b, 1.0);
    expect(&b, ALIGHT_STATE_STANDBY, ALIGHT_REASON_BATTERY);
    b.input.vehicle.battery = 0.9;
    bench_step(&b);
    assert_int_equal(b.out.command, ALIGHT_COMMAND_TAKE_OFF);
    assert_true(b.out.down_mps < 0.0 && b.out.take_off_m > 1.0);
    bench_run(&b, 25.0);
    expect(&b, ALIGHT_STATE_HANDED_BACK, ALIGHT_REASON_ON_GROUND);
    alight_guide_destroy(b.guide);
}

static void it_flies_toward_the_pad_at_any_heading(void **unused)
{
    (void)unused;
    for (int yaw_deg = -180; yaw_deg < 180; yaw_deg += 45) {
        bench b = bench_start(bench_in_control());
        b.input.vehicle.yaw_deg = yaw_deg;
        b.input.vehicle.down_m = -15.0;
        bench_place_pad(&b, 6.0, -8.0);
        bench_run(&b, 3.0);
        expect(&b, ALIGHT_STATE_APPROACH, ALIGHT_REASON_NONE);
        assert_near3(((vec3){b.out.north_mps, b.out.east_mps, b.out.down_mps}), 1.8, -2.4, 0, 1e-6);
        alight_guide_destroy(b.guide);
    }
}

static void a_person_turns_a_descent_into_a_climb_in_one_step(void **unused)
{
    (void)unused;
    bench b = descending();
    bench_veto(&b, ALIGHT_WHY_PERSON);
    bench_step(&b);
    expect(&b, ALIGHT_STATE_HOLD, ALIGHT_REASON_PERSON);
    assert_true(b.out.changed && b.out.down_mps < -1.0);
    bench_veto(&b, ALIGHT_WHY_NONE);
    bench_run(&b, 0.8);
    expect(&b, ALIGHT_STATE_HOLD, ALIGHT_REASON_PERSON);
    bench_run(&b, 0.4);
    expect(&b, ALIGHT_STATE_DESCEND, ALIGHT_REASON_NONE);
    alight_guide_destroy(b.guide);
}

static void a_hold_ends_in_another_try_and_then_a_hand_back(void **unused)
{
    (void)unused;
    bench b = descending();
    bench_veto(&b, ALIGHT_WHY_PERSON);
    bench_run(&b, alight_guide_defaults().max_hold_s + 0.5);
    expect(&b, ALIGHT_STATE_SEARCH, ALIGHT_REASON_PERSON);
    assert_int_equal(b.out.avoided, 1);
    assert_int_equal(b.out.hold_id, 0);
    bench_run(&b, 80.0);
    expect(&b, ALIGHT_STATE_HANDED_BACK, ALIGHT_REASON_PERSON);
    assert_int_equal(b.out.command, ALIGHT_COMMAND_HAND_BACK);
    alight_guide_destroy(b.guide);
}

static void the_reserve_ends_a_hold_but_not_the_last_metres(void **unused)
{
    (void)unused;
    bench b = descending();
    b.input.vehicle.down_m = -2.0;
    b.input.vehicle.battery = 0.24;
    bench_run(&b, 1.0);
    expect(&b, ALIGHT_STATE_DESCEND, ALIGHT_REASON_NONE);
    bench_veto(&b, ALIGHT_WHY_OBSTACLE);
    bench_step(&b);
    expect(&b, ALIGHT_STATE_HANDED_BACK, ALIGHT_REASON_BATTERY);
    alight_guide_destroy(b.guide);
}

static void dead_senses_stop_it_and_then_hand_back(void **unused)
{
    (void)unused;
    for (int sense = 0; sense < 3; sense++) {
        const alight_reason reason = sense ? ALIGHT_REASON_NO_PICTURES : ALIGHT_REASON_NO_TELEMETRY;
        bench b = descending();
        b.has_telemetry = sense != 0;
        b.has_pictures = sense != 1;
        b.input.sight.frozen = sense == 2;
        bench_run(&b, 0.3);
        expect(&b, ALIGHT_STATE_DESCEND, ALIGHT_REASON_NONE);
        bench_run(&b, 0.4);
        expect(&b, ALIGHT_STATE_HOLD, reason);
        assert_near3(((vec3){b.out.north_mps, b.out.east_mps, b.out.down_mps}), 0, 0, 0, 0);
        bench_run(&b, 41.0);
        expect(&b, ALIGHT_STATE_HANDED_BACK, reason);
        alight_guide_destroy(b.guide);
    }
}

static void land_is_asked_for_at_the_commit_height_and_is_final(void **unused)
{
    (void)unused;
    bench b = descending();
    b.input.vehicle.down_m = -0.6;
    bench_run(&b, 2.0);
    assert_int_equal(b.out.command, ALIGHT_COMMAND_VELOCITY);
    b.input.vehicle.down_m = -0.5;
    bench_step(&b);
    assert_int_equal(b.out.command, ALIGHT_COMMAND_LAND);
    b.input.vehicle.mode = ALIGHT_MODE_LAND;
    bench_veto(&b, ALIGHT_WHY_LOST);
    bench_run(&b, 1.0);
    expect(&b, ALIGHT_STATE_LAND, ALIGHT_REASON_NONE);
    b.input.vehicle.on_ground = true;
    bench_step(&b);
    expect(&b, ALIGHT_STATE_LANDED, ALIGHT_REASON_NONE);
    alight_guide_destroy(b.guide);
}

static void a_tight_site_is_committed_to_only_from_its_centre(void **unused)
{
    (void)unused;
    for (int roomy = 0; roomy < 2; roomy++) {
        alight_guide_options options = bench_in_control();
        options.target = ALIGHT_TARGET_SITE;
        bench b = bench_start(options);
        b.input.sight.pads[0].id = 0;
        b.input.sight.site_on_pad = false;
        b.input.sight.site.radius_m = roomy ? 3.0 : 1.7;
        b.input.vehicle.north_m = 0.2;
        b.input.vehicle.down_m = -options.commit_height_m;
        bench_run(&b, 3.0);
        expect(&b, roomy ? ALIGHT_STATE_LAND : ALIGHT_STATE_DESCEND, ALIGHT_REASON_NONE);
        alight_guide_destroy(b.guide);
    }
}

static void a_touchdown_before_the_commit_height_still_asks_for_land(void **unused)
{
    (void)unused;
    bench b = descending();
    b.input.vehicle.on_ground = true;
    bench_run(&b, 1.0);
    assert_int_equal(b.out.command, ALIGHT_COMMAND_LAND);
    b.input.vehicle.mode = ALIGHT_MODE_LAND;
    bench_step(&b);
    expect(&b, ALIGHT_STATE_LANDED, ALIGHT_REASON_NONE);
    alight_guide_destroy(b.guide);
}

static void land_is_withdrawn_if_the_link_drops_before_it_is_taken_up(void **unused)
{
    (void)unused;
    bench b = descending();
    b.input.vehicle.down_m = -0.5;
    bench_step(&b);
    b.has_telemetry = false;
    bench_run(&b, 1.0);
    expect(&b, ALIGHT_STATE_HOLD, ALIGHT_REASON_NO_TELEMETRY);
    b.has_telemetry = true;
    bench_veto(&b, ALIGHT_WHY_PERSON);
    bench_run(&b, 1.0);
    expect(&b, ALIGHT_STATE_HOLD, ALIGHT_REASON_PERSON);
    alight_guide_destroy(b.guide);
}

static void a_short_gap_in_telemetry_does_not_end_a_long_hold(void **unused)
{
    (void)unused;
    bench b = descending();
    bench_veto(&b, ALIGHT_WHY_PERSON);
    bench_run(&b, 8.0);
    b.has_telemetry = false;
    bench_run(&b, 2.0);
    expect(&b, ALIGHT_STATE_HOLD, ALIGHT_REASON_NO_TELEMETRY);
    bench_run(&b, 4.0);
    expect(&b, ALIGHT_STATE_HANDED_BACK, ALIGHT_REASON_NO_TELEMETRY);
    alight_guide_destroy(b.guide);
}

static void a_survey_sinks_only_by_a_measured_height(void **unused)
{
    (void)unused;
    for (int way = 0; way < 4; way++) {
        alight_guide_options options = bench_in_control();
        options.mount_pitch_deg = way < 2 ? 0.0 : 45.0;
        bench b = bench_start(options);
        b.input.vehicle.down_m = -30.0;
        b.input.sight.height_measured = way % 2;
        b.input.sight.site_missing = ALIGHT_MISSING_PEOPLE;
        bench_place_pad(&b, way < 2 ? 0.0 : 17.5, 0.0); /* at the end of its glide */
        bench_run(&b, 2.0);
        expect(&b, ALIGHT_STATE_SURVEY, ALIGHT_REASON_NONE);
        assert_int_equal(b.out.down_mps > 0.0, way % 2);
        alight_guide_destroy(b.guide);
    }
}

/* Over open water nothing is measured, and the guess is the same from any height. */
static void check_ceiling(double guess_m, double ground_down_m)
{
    alight_guide_options options = bench_in_control();
    options.target = ALIGHT_TARGET_SITE;
    options.ceiling_m = 30.0;
    bench b = bench_start(options);
    b.input.vehicle.down_m = ground_down_m - 20.0;
    b.input.sight = (alight_sight){.half_view = 0.525, .focal_px = 457.0, .clearance_m = NAN};
    b.guess_m = guess_m;
    for (int step = 0; step < 60 * ALIGHT_GUIDE_RATE_HZ; step++) {
        bench_step(&b);
        b.input.vehicle.north_m += b.out.north_mps / ALIGHT_GUIDE_RATE_HZ;
        b.input.vehicle.down_m += b.out.down_mps / ALIGHT_GUIDE_RATE_HZ;
    }
    assert_float_equal(ground_down_m - b.input.vehicle.down_m, options.ceiling_m, 1.0);
    assert_true(hypot(b.out.north_mps, b.out.east_mps) < 1.1);
    alight_guide_destroy(b.guide);
}

static void a_guessed_height_does_not_lift_the_ceiling(void **unused)
{
    (void)unused;
    check_ceiling(20.0, 0.0);
    check_ceiling(20.0, 15.0); /* it took off from a hill */
    check_ceiling(10.0, 0.0);
}

static void nor_does_a_pad_that_is_placed_by_guesses(void **unused)
{
    (void)unused;
    alight_guide_options options = bench_in_control();
    options.ceiling_m = 15.0;
    bench b = bench_start(options);
    b.input.vehicle.down_m = -(b.guess_m = 8.0);
    b.input.sight.height_measured = false;
    bench_veto(&b, ALIGHT_WHY_PERSON);
    for (int step = 0; step < 30 * ALIGHT_GUIDE_RATE_HZ; step++) {
        b.input.sight.pads[0].down_m = b.input.vehicle.down_m + b.guess_m;
        bench_step(&b);
        b.input.vehicle.down_m += b.out.down_mps / ALIGHT_GUIDE_RATE_HZ;
    }
    assert_float_equal(-b.input.vehicle.down_m, options.ceiling_m, 1.0);
    alight_guide_destroy(b.guide);
}

static void someone_in_doubt_far_below_is_a_reason_to_look(void **unused)
{
    (void)unused;
    for (int way = 0; way < 3; way++) {
        bench b = bench_start(bench_in_control());
        b.input.vehicle.down_m = way == 2 ? -14.0 : -25.0;
        bench_run(&b, 1.0);
        b.input.sight.person = (alight_mark){.id = 2, .east_m = 3.0, .confirmed = way == 1};
        bench_veto(&b, ALIGHT_WHY_PERSON);
        bench_run(&b, 2.0);
        assert_int_equal(b.out.state, way ? ALIGHT_STATE_HOLD : ALIGHT_STATE_SURVEY);
        assert_int_equal(b.out.down_mps > 0.0, !way);
        alight_guide_destroy(b.guide);
    }
}

static void a_takeover_is_final(void **unused)
{
    (void)unused;
    for (int way = 0; way < 3; way++) {
        bench b = descending();
        const alight_vehicle before = b.input.vehicle;
        b.input.vehicle.mode = (alight_mode)way;
        b.input.vehicle.overridden = way == ALIGHT_MODE_OFFERED;
        bench_step(&b);
        b.input.vehicle = before;
        bench_run(&b, 5.0);
        expect(&b, ALIGHT_STATE_OVERRIDDEN, ALIGHT_REASON_TAKEOVER);
        assert_int_equal(b.out.command, ALIGHT_COMMAND_NONE);
        alight_guide_destroy(b.guide);
    }
}

static void a_failsafe_that_passes_does_not_offer_control(void **unused)
{
    (void)unused;
    bench b = bench_start(bench_in_control());
    b.input.vehicle.overridden = true;
    bench_step(&b);
    b.input.vehicle.overridden = false;
    bench_run(&b, 5.0);
    expect(&b, ALIGHT_STATE_STANDBY, ALIGHT_REASON_NOT_OFFERED);
    alight_guide_destroy(b.guide);
}

static void a_jump_of_the_frame_drops_what_was_placed_in_it(void **unused)
{
    (void)unused;
    bench b = descending();
    b.input.vehicle.resets++;
    b.input.vehicle.north_m = 30.0;
    bench_step(&b); /* its frame was exposed before the jump */
    assert_true(isnan(b.out.target_north_m));
    assert_near3(((vec3){b.out.north_mps, b.out.east_mps, b.out.down_mps}), 0, 0, 0, 0);
    bench_place_pad(&b, 30.0, 0.0);
    bench_run(&b, 2.0);
    assert_near(b.out.target_north_m, 30.0, 1e-9);
    alight_guide_destroy(b.guide);
}

/* Facing east, north is to the left. Nose up by 30 degrees, the point below is ahead and under. */
static void advice_is_in_the_axes_of_the_body(void **unused)
{
    (void)unused;
    bench b = bench_start(alight_guide_defaults());
    b.input.vehicle.mode = ALIGHT_MODE_LAND;
    b.input.vehicle.overridden = true; /* a failsafe's landing is advised too */
    b.input.vehicle.yaw_deg = 90.0;
    b.input.vehicle.pitch_deg = 30.0;
    b.input.sight.pad_height_m = 3.0;
    bench_place_pad(&b, 1.0, 0.0);
    bench_run(&b, 0.5);
    assert_true(b.out.advise);
    assert_int_equal(b.out.command, ALIGHT_COMMAND_NONE);
    assert_near3(((vec3){b.out.target_forward_m, b.out.target_right_m, b.out.target_below_m}), -1.5,
                 -1.0, 1.5 * sqrt(3.0), 1e-9);
    assert_near(b.out.range_m, 2.0 * sqrt(3.0), 1e-9);
    b.input.sight.pad_height_m = NAN;
    bench_veto(&b, ALIGHT_WHY_PERSON);
    bench_step(&b);
    assert_false(b.out.advise);
    assert_true(isnan(b.out.range_m));
    expect(&b, ALIGHT_STATE_ADVISE, ALIGHT_REASON_PERSON);
    alight_guide_destroy(b.guide);
}

static void advice_outlasts_a_short_loss_only(void **unused)
{
    (void)unused;
    bench b = bench_start(alight_guide_defaults());
    bench_run(&b, 0.5);
    b.input.sight.pads[0].unseen_s = 0.8;
    bench_step(&b);
    assert_true(b.out.advise);
    b.input.sight.pads[0].unseen_s = 1.2;
    bench_step(&b);
    assert_false(b.out.advise);
    alight_guide_destroy(b.guide);
}

static void options_that_cannot_fly_are_refused(void **unused)
{
    (void)unused;
    const alight_options limits = alight_options_defaults();
    alight_guide_options options[] = {alight_guide_defaults(), bench_in_control(),
                                      bench_in_control(), bench_in_control()};
    const char *const words[] = {"pads only", "commit_height_m", "from above", "too far ahead"};
    options[0].target = options[2].target = ALIGHT_TARGET_SITE;
    options[1].commit_height_m = NAN;
    options[2].mount_pitch_deg = 45.0;
    options[3].mount_pitch_deg = 90.0;
    for (int i = 0; i < 4; i++) {
        alight_guide *guide = NULL;
        alight_error error;
        assert_int_equal(alight_guide_create(&options[i], &limits, &guide, &error),
                         ALIGHT_BAD_INPUT);
        assert_null(guide);
        assert_non_null(strstr(error.message, words[i]));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_waits_to_be_offered_control),
        cmocka_unit_test(it_takes_off_only_with_leave_pictures_and_charge),
        cmocka_unit_test(it_flies_toward_the_pad_at_any_heading),
        cmocka_unit_test(a_person_turns_a_descent_into_a_climb_in_one_step),
        cmocka_unit_test(a_hold_ends_in_another_try_and_then_a_hand_back),
        cmocka_unit_test(the_reserve_ends_a_hold_but_not_the_last_metres),
        cmocka_unit_test(dead_senses_stop_it_and_then_hand_back),
        cmocka_unit_test(land_is_asked_for_at_the_commit_height_and_is_final),
        cmocka_unit_test(a_tight_site_is_committed_to_only_from_its_centre),
        cmocka_unit_test(a_touchdown_before_the_commit_height_still_asks_for_land),
        cmocka_unit_test(land_is_withdrawn_if_the_link_drops_before_it_is_taken_up),
        cmocka_unit_test(a_short_gap_in_telemetry_does_not_end_a_long_hold),
        cmocka_unit_test(a_survey_sinks_only_by_a_measured_height),
        cmocka_unit_test(a_guessed_height_does_not_lift_the_ceiling),
        cmocka_unit_test(nor_does_a_pad_that_is_placed_by_guesses),
        cmocka_unit_test(someone_in_doubt_far_below_is_a_reason_to_look),
        cmocka_unit_test(a_takeover_is_final),
        cmocka_unit_test(a_failsafe_that_passes_does_not_offer_control),
        cmocka_unit_test(a_jump_of_the_frame_drops_what_was_placed_in_it),
        cmocka_unit_test(advice_is_in_the_axes_of_the_body),
        cmocka_unit_test(advice_outlasts_a_short_loss_only),
        cmocka_unit_test(options_that_cannot_fly_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
