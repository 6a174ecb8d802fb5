/* Pads and flags: where they are, and what proves a pad. */
#include "landing.h"
#include <stdio.h>

/* Where a place is said to be, less where it is: across the view and along it. */
static void add_misses(const script *play, const alight_place *place, xyz true_m, figures *across_m,
                       figures *along_m)
{
    const viewpoint view = optics_viewpoint(&play->run.pictured);
    const xyz off_m = xyz_along(true_m, view.centre_m, -1);
    figures_add(across_m, hypot(place->camera_m[0] - xyz_dot(off_m, view.right),
                                place->camera_m[1] - xyz_dot(off_m, view.down)));
    figures_add(along_m, fabs(place->camera_m[2] - xyz_dot(off_m, view.forward)));
}

/* The model's centre is off by 4 % of the pad, and under 1 m the model misses it. */
static void a_platform_of_unknown_size_is_followed_to_the_commit_height(void **state)
{
    (void)state;
    figures across_m = {0}, along_m = {0};
    for (int flight = 0; flight < 4; flight++) {
        uint32_t dice = tally_seed(9950 + flight);
        trial_setup setup = landing_small_camera(9950 + flight, 6);
        setup.start.north_m = -2;
        setup.options.person_distance_m = 2;
        script *play = script_open(tally_ground(&setup, 0), setup);
        actor *pad = play->actors;
        *pad = (actor){"pad", {0, 0, -0.12}, 1, true, dice_between(&dice, 0, 90), .score = 0.6};
        scene_add_box(play->world, (scene_plot){0, 0, 1, 1, pad->turn_deg}, 0.12);
        play->mark = MARK_H;
        const alight_result *result = script_fly(play, script_leg(0.5, STAY));
        const int id = result->site.id;
        assert_true(alight_scanner_hold_site(play->run.scanner, id));
        const double stops[][3] = {
            {2, 0, 6}, {4, 0.1, 2}, {2, 0, 1.2}, {1, 0.05, 1.2}, {2, 0, 0.5}};
        for (int stop = 0; stop < 5; stop++) {
            const xyz over_m = xyz_along(pad->at_m, (xyz){0, 1, 0}, stops[stop][1]);
            const trial_leg leg = landing_at_rate(
                script_leg_to(play, stops[stop][0], over_m, stops[stop][2]), flight % 2 ? 30 : 10);
            for (int frame = 0; frame < leg.frames; frame++) {
                pad->error_m = (xyz){0.03 + dice_normal(&dice, 0.02), dice_normal(&dice, 0.02), 0};
                pad->missed = play->run.course.down_m > -1.12;
                script_step(play, &leg);
                assert_int_equal(result->why_no_site, ALIGHT_WHY_NONE);
                assert_int_equal(result->site.id, id);
                if (stop < 2)
                    continue;
                assert_int_equal(result->site.missing, 0);
                assert_true(result->pads[0].unseen_s == 0 && result->height_m > 0);
                assert_true(isnan(result->pad_height_m));
                add_misses(play, &result->site.place, pad->at_m, &across_m, &along_m);
            }
        }
        script_close(play);
    }
    printf("a pad in the last 2 m: centre median %.1f mm, worst %.1f mm; range median %.1f mm, "
           "worst %.1f mm\n",
           1e3 * figures_quantile(&across_m, 0.5), 1e3 * figures_quantile(&across_m, 1),
           1e3 * figures_quantile(&along_m, 0.5), 1e3 * figures_quantile(&along_m, 1));
    assert_true(figures_quantile(&across_m, 1) < 0.01);
    assert_true(figures_quantile(&along_m, 0.5) < 0.025 && figures_quantile(&along_m, 1) < 0.08);
}

static void a_known_size_gives_height_when_the_pad_overflows(void **state)
{
    (void)state;
    trial_setup setup = landing_small_camera(9955, 3);
    setup.options.pad_size_m = 1.2;
    setup.telemetry.no_vertical = setup.telemetry.no_horizontal = true;
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", STAY, 1.2, true, 25, .score = 0.6};
    play->mark = MARK_H;
    const alight_result *result = script_fly(play, script_leg(1, STAY));
    assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
    script_fly(play, script_leg_to(play, 4, STAY, 0.5));
    assert_float_equal(result->pad_height_m, 0.5, 0.015);
    assert_float_equal(result->height_m, 0.5, 0.015);
    assert_int_equal(result->pads[0].veto, ALIGHT_WHY_NONE);

    /* The map has nothing to hold on to here, so only the pad's own pattern can show it. */
    play->smudge_m = 0.05;
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_OBSTACLE);
    assert_int_equal(script_fly(play, script_leg(2, STAY))->why_no_site, ALIGHT_WHY_OBSTACLE);
    play->smudge_m = 0;
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_NONE);
    script_close(play);
}

/* Nobody holds it, as in `scan`. */
static void a_plain_pad_that_fills_the_picture_still_gives_a_height(void **state)
{
    (void)state;
    trial_setup setup = landing_small_camera(9956, 5);
    setup.start.north_m = -2;
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", STAY, 2, true, 25, .score = 0.6};
    play->mark = MARK_H;
    script_fly(play, script_leg_to(play, 2, STAY, 5));
    const alight_result *result = script_fly(play, script_leg_to(play, 5, STAY, 0.8));
    assert_int_equal(result->height_from, ALIGHT_FROM_CARRIED);
    assert_float_equal(result->height_m, 0.8, 0.08);
    script_close(play);
}

static void close_up_a_pad_must_show_an_h_or_be_sure(void **state)
{
    (void)state;
    const struct {
        script_mark mark;
        double score;
        bool passes, needs_letter;
    } cases[] = {{MARK_H, 0.5, true, false},          {MARK_NONE, 0.75, false, false},
                 {MARK_BULLSEYE, 0.75, false, false}, {MARK_Z, 0.75, false, false},
                 {MARK_X, 0.75, false, false},        {MARK_BULLSEYE, 0.85, true, false},
                 {MARK_X, 0.95, false, true},         {MARK_H, 0.5, true, true}};
    for (int i = 0; i < 8; i++) {
        const trial_setup setup = landing_small_camera(9960 + i, 9);
        script *play = script_open(tally_ground(&setup, 0), setup);
        play->actors[0] = (actor){"pad", STAY, 1, false, 20.0 * i, .score = cases[i].score};
        play->mark = cases[i].mark;
        play->info.pads_need_letter = cases[i].needs_letter;
        play->shows_ground = true;
        const alight_result *result = script_fly(play, script_leg(1, STAY));
        assert_true(result->pads[0].confirmed && (result->site.missing & ALIGHT_MISSING_PAD));
        script_fly(play, script_leg_to(play, 3, STAY, 4));
        script_fly(play, script_leg(1, STAY));
        assert_int_equal(result->pads[0].veto,
                         cases[i].passes ? ALIGHT_WHY_NONE : ALIGHT_WHY_NOT_A_PAD);
        assert_int_equal(result->has_site && result->site.on_pad &&
                             !(result->site.missing & ALIGHT_MISSING_PAD),
                         cases[i].passes);
        script_close(play);
    }
}

/* Half and twice the usual size, so that the first range is wrong. */
static void a_flag_is_placed_in_the_air(void **state)
{
    (void)state;
    for (int i = 0; i < 4; i++) {
        trial_setup setup = landing_small_camera(9965 + i, i < 2 ? 1.5 : 3);
        setup.start.yaw_deg = 0;
        setup.start.mount_pitch_deg = i < 2 ? 90 : 65;
        script *play = script_open(tally_ground(&setup, 0), setup);
        play->actors[0] = (actor){"flag", {9, -1, -1.8}, i % 2 ? 0.6 : 2, true, .score = 0.8};
        figures across_m = {0}, along_m = {0};
        const alight_result *result = script_fly(play, script_leg(0.3, STAY));
        const int id = result->flags[0].id;
        assert_true(result->flags[0].place.sigma_m > 1.5);
        script_fly(play, script_leg(5, (xyz){5, 0.5, 0}));
        assert_true(result->flag_count == 1 && result->flags[0].id == id);
        add_misses(play, &result->flags[0].place, play->actors[0].at_m, &across_m, &along_m);
        printf("a flag 4 m away: %.2f m off across the view, %.2f m along it, deviation %.2f m\n",
               figures_quantile(&across_m, 1), figures_quantile(&along_m, 1),
               result->flags[0].place.sigma_m);
        assert_true(figures_quantile(&along_m, 1) < fmin(0.8, 2 * result->flags[0].place.sigma_m));
        assert_true(figures_quantile(&across_m, 1) < 0.35);
        script_close(play);
    }
}

/* A box far too large is one track with whatever is found inside it next. */
static void a_pad_does_not_lend_its_proof_to_what_lies_beside_it(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9977, 9);
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", STAY, 6, .score = 0.9};
    const alight_result *result = script_fly(play, script_leg(1, STAY));
    assert_true(result->pads[0].proven);
    play->actors[0] = (actor){"pad", {2, 0, 0}, 0.4, .score = 0.5};
    script_fly(play, script_leg(0.5, STAY));
    assert_int_equal(result->pad_count, 1);
    assert_false(result->pads[0].proven);
    script_close(play);
}

/* The second lies at the picture's edge, which cuts its box. */
static void nor_to_what_shows_only_in_part(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9978, 9);
    setup.start.yaw_deg = 0;
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", {2, 0, 0}, 5, .score = 0.9};
    const alight_result *result = script_fly(play, script_leg(1, STAY));
    assert_true(result->pads[0].proven);
    script_fly(play, script_leg(1, (xyz){-0.8, 0, 0}));
    play->actors[0] = (actor){"pad", {3.9, 0, 0}, 0.7, .score = 0.5};
    script_fly(play, script_leg(0.5, STAY));
    assert_true(result->pad_count == 1 && result->objects[0].box.y_px < 4);
    assert_false(result->pads[0].proven);
    script_close(play);
}

static void a_held_pad_keeps_its_size_while_the_camera_looks_away(void **state)
{
    (void)state;
    trial_setup setup = landing_small_camera(9993, 3);
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", STAY, 1, true, 20, .score = 0.9};
    play->mark = MARK_H;
    play->run.frame.height_m = 3;
    play->run.frame.height_sigma_m = 0.1;
    const alight_result *result = script_fly(play, script_leg(0.5, STAY));
    assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
    script_fly(play, script_leg(1.5, STAY));
    play->run.course.mount_pitch_deg = 50;
    script_fly(play, script_leg(3, STAY));
    play->run.course.mount_pitch_deg = 0;
    play->run.frame.height_m = 4.5;
    play->run.frame.height_sigma_m = 0.3;
    script_fly(play, script_leg(1, STAY));
    assert_float_equal(result->pads[0].place.camera_m[2], 3, 0.2);
    script_close(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_platform_of_unknown_size_is_followed_to_the_commit_height),
        cmocka_unit_test(a_known_size_gives_height_when_the_pad_overflows),
        cmocka_unit_test(a_plain_pad_that_fills_the_picture_still_gives_a_height),
        cmocka_unit_test(close_up_a_pad_must_show_an_h_or_be_sure),
        cmocka_unit_test(a_flag_is_placed_in_the_air),
        cmocka_unit_test(a_pad_does_not_lend_its_proof_to_what_lies_beside_it),
        cmocka_unit_test(nor_to_what_shows_only_in_part),
        cmocka_unit_test(a_held_pad_keeps_its_size_while_the_camera_looks_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
