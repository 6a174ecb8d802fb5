/* Pads: their height, their place, and what vetoes them. */
#include "script.h"
#include <stdio.h>

static const xyz STAY = {0, 0, 0};
static const actor PAD = {"pad", {1, -0.5, 0}, 1, .score = 0.85};

static script *over_a_pad(trial_setup setup)
{
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = PAD;
    return play;
}

/* Round and square, at any turn, tilted, and cut by the frame. */
static void a_known_size_gives_height(void **state)
{
    (void)state;
    enum { CASES = 60 };
    uint32_t dice = tally_seed(9600);
    figures errors_percent = {0}, errors_sigmas = {0};
    int cut = 0;
    for (int i = 0; i < CASES; i++) {
        const double height_m = exp(dice_between(&dice, log(1.2), log(14)));
        trial_setup setup = tally_setup(9600 + i, height_m);
        setup.options.pad_size_m = 1;
        setup.start.mount_pitch_deg = i % 3 * 15;
        script *play = over_a_pad(setup);
        play->shows_pad = true;
        play->run.pictured = setup.start;
        const alight_place pixel = {.x_px = dice_between(&dice, 20, 620),
                                    .y_px = dice_between(&dice, 20, 460)};
        play->actors[0].at_m = script_true_spot(play, &pixel).point_m;
        play->actors[0].square = i % 2;
        play->actors[0].turn_deg = dice_between(&dice, 0, 90);
        const alight_result *result = script_fly(play, script_leg(0.1, STAY));
        const alight_box box = result->objects[0].box;
        cut += fmin(fmin(box.x_px, 640 - box.x_px - box.width_px),
                    fmin(box.y_px, 480 - box.y_px - box.height_px)) < 3;
        assert_int_equal(result->height_from, ALIGHT_FROM_PAD);
        figures_add(&errors_percent, 100 * fabs(result->height_m / height_m - 1));
        figures_add(&errors_sigmas, fabs(result->height_m - height_m) / result->height_sigma_m);
        assert_true(result->has_site && result->site.on_pad && !result->site.cleared);
        assert_true(level_gap_m(script_place_m(play, &result->site.place), play->actors[0].at_m) <
                    0.4 + 3 * result->site.place.sigma_m);
        script_close(play);
    }
    printf("height from a pad, %d of %d cut: median %.1f %%, p90 %.1f %%, worst %.1f sigma\n", cut,
           CASES, figures_quantile(&errors_percent, 0.5), figures_quantile(&errors_percent, 0.9),
           figures_quantile(&errors_sigmas, 1));
    assert_true(cut >= 10);
    assert_true(figures_quantile(&errors_percent, 0.9) < 5);
    assert_true(figures_percent_within(&errors_sigmas, 2) >= 95);
}

static void a_pad_of_another_size_widens_the_height(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9700, 10);
    setup.options.pad_size_m = 2;
    script *play = over_a_pad(setup);
    play->shows_pad = true;
    const alight_result *result = script_fly(play, script_leg(2, (xyz){3.5, 0, 0}));
    assert_int_equal(result->height_from, ALIGHT_FROM_MOTION);
    assert_float_equal(result->height_m, 10, 0.5);
    assert_true(result->height_sigma_m > 3);
    script_close(play);
}

static void a_hover_clears_a_pad_unless_the_height_is_a_guess(void **state)
{
    (void)state;
    for (int known = 0; known < 2; known++) {
        trial_setup setup = tally_setup(9710, 16);
        setup.options.pad_size_m = known ? 2 : NAN;
        script *play = over_a_pad(setup);
        play->actors[0].size_m = 2;
        play->shows_pad = true;
        play->guess_factor = 1;
        play->guess_share = known ? 0.2 : 0.01;
        const alight_result *result = script_fly(play, script_leg(0.1, STAY));
        assert_int_equal(result->site.missing, ALIGHT_MISSING_PAD | ALIGHT_MISSING_PEOPLE);
        script_fly(play, script_leg(1, STAY));
        assert_int_equal(result->site.missing, known ? 0 : ALIGHT_MISSING_PEOPLE);

        play->actors[1] = (actor){"person", {1, 4, 0}, .score = 0.5};
        script_fly(play, script_leg(0.1, STAY));
        assert_int_equal(result->why_no_site, ALIGHT_WHY_PERSON);
        assert_int_equal(result->pads[0].veto, ALIGHT_WHY_PERSON);
        script_close(play);
    }
}

static void a_pad_is_preferred_but_not_a_passing_one(void **state)
{
    (void)state;
    script *play = over_a_pad(tally_setup(9720, 16));
    play->actors[0].missed = true;
    const alight_result *result = script_fly(play, script_leg(2, (xyz){5, 0, 0}));
    const int ground_id = result->site.id;
    for (int flash = 0; flash < 3; flash++) {
        play->actors[0].missed = false;
        assert_int_equal(script_fly(play, script_leg(0.1, STAY))->site.id, ground_id);
        play->actors[0].missed = true;
        assert_int_equal(script_fly(play, script_leg(0.7, STAY))->pad_count, 0);
    }
    play->actors[0].missed = false;
    assert_true(script_fly(play, script_leg(0.5, STAY))->site.on_pad);
    assert_true(level_gap_m(script_place_m(play, &result->site.place), PAD.at_m) < 0.25);

    play->patches[0] = (script_patch){ALIGHT_HAZARD_VEHICLE, {1, 1, 0}, 1.2};
    script_fly(play, script_leg(0.5, STAY));
    assert_int_equal(result->pads[0].veto, ALIGHT_WHY_VEHICLE);
    assert_true(result->has_site && !result->site.on_pad);
    assert_true(alight_scanner_hold_site(play->run.scanner, result->pads[0].id));
    assert_false(alight_scanner_hold_site(play->run.scanner, result->site.id));
    script_close(play);
}

static void faint_huge_and_nested_pads(void **state)
{
    (void)state;
    script *play = over_a_pad(tally_setup(9725, 60));
    play->guess_factor = 1;
    play->guess_share = 0.1;
    play->actors[0].size_m = 40;
    assert_int_equal(script_fly(play, script_leg(0.5, STAY))->pad_count, 0);
    play->actors[0] = (actor){"pad", STAY, 8, .score = 0.4};
    play->actors[1] = (actor){"pad", STAY, 3, .score = 0.35};
    const alight_result *result = script_fly(play, script_leg(1, STAY));
    assert_int_equal(result->pad_count, 1);
    assert_false(result->pads[0].confirmed || result->has_site);
    script_close(play);
}

static void measured_hazards_veto_a_pad(void **state)
{
    (void)state;
    const alight_why whys[] = {ALIGHT_WHY_NONE, ALIGHT_WHY_OBSTACLE, ALIGHT_WHY_SLOPE};
    for (int i = 0; i < 3; i++) {
        trial_setup setup = tally_setup(9730 + i, 9);
        setup.start.north_m = -1;
        scene *world = tally_ground(&setup, whys[i] == ALIGHT_WHY_SLOPE ? 20 : 2);
        if (whys[i] == ALIGHT_WHY_OBSTACLE)
            scene_add_box(world, (scene_plot){0, 1, 0.6, 0.6, 0}, 0.5);
        script *play = script_open(world, setup);
        play->actors[0] = (actor){"pad", STAY, 1, .score = 0.85};
        /* A guess of slope vetoes the pad only until the ground is measured. */
        play->actors[1] = (actor){"surface", STAY, 4, .score = 0.85, .slope_deg = {30, 4}};
        const alight_result *result = script_fly(play, script_leg(0.1, STAY));
        assert_int_equal(result->why_no_site, ALIGHT_WHY_SLOPE);
        script_fly(play, script_leg(2, (xyz){3, 0, 0}));
        assert_int_equal(result->pad_count, 1);
        assert_int_equal(result->pads[0].veto, whys[i]);
        assert_int_equal(result->has_site && result->site.on_pad, whys[i] == ALIGHT_WHY_NONE);
        script_close(play);
    }
}

/* Its pad is at the origin, or on top of what stands there. */
static alight_why veto_after_a_pass(scene *world, trial_setup setup, double up_m)
{
    script *play = script_open(world, setup);
    play->actors[0] = (actor){"pad", {0, 0, -up_m}, 1, .score = 0.85};
    const alight_result *result = script_fly(play, script_leg(2, (xyz){3, 0, 0}));
    assert_int_equal(result->pad_count, 1);
    const alight_why veto = result->pads[0].veto;
    script_close(play);
    return veto;
}

static void a_false_pad_on_a_ledge_a_tree_or_rubble_is_vetoed(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9735, 10);
    setup.start.north_m = -1.5;
    scene *world = tally_ground(&setup, 0);
    scene_add_box(world, (scene_plot){0, 2, 8, 6, 0}, 0.6);
    assert_int_equal(veto_after_a_pass(world, setup, 0.6), ALIGHT_WHY_OBSTACLE);

    world = tally_ground(&setup, 0);
    scene_add_tree(world, 0, 0, 2.5, 3);
    assert_int_not_equal(veto_after_a_pass(world, setup, 3), ALIGHT_WHY_NONE);

    setup.start.down_m = -6;
    setup.options.max_roughness_m = 0.015;
    assert_int_equal(veto_after_a_pass(tally_ground(&setup, 0), setup, 0), ALIGHT_WHY_NONE);
    world = tally_ground(&setup, 0);
    for (int row = -5; row <= 5; row++)
        for (int column = -5; column <= 5; column++)
            scene_add_box(world, (scene_plot){0.8 * row, 0.8 * column, 0.5, 0.5, 0}, 0.08);
    assert_int_equal(veto_after_a_pass(world, setup, 0), ALIGHT_WHY_ROUGHNESS);
}

/* From higher up the stone does not show. */
static void a_veto_is_lifted_only_from_as_near(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9736, 6);
    setup.start.north_m = -1;
    script *play = over_a_pad(setup);
    play->actors[0].size_m = 3;
    scene_add_box(play->world, (scene_plot){1, 0, 0.3, 0.3, 0}, 0.3);
    const alight_result *result = script_fly(play, script_leg(2, (xyz){3, 0, 0}));
    assert_int_equal(result->pads[0].veto, ALIGHT_WHY_OBSTACLE);
    script_fly(play, script_leg(4, (xyz){-6, 0, -24}));
    script_fly(play, script_leg(2, (xyz){10, 0, 0}));
    assert_int_equal(result->pads[0].veto, ALIGHT_WHY_OBSTACLE);

    play->world->solid_count = 0;
    script_fly(play, script_leg(4, (xyz){-7, 0, 24}));
    script_fly(play, script_leg(2, (xyz){3, 0, 0}));
    assert_int_equal(result->pads[0].veto, ALIGHT_WHY_NONE);
    script_close(play);
}

/* Each new key picture shows it as if it had always been there. */
static void what_arrives_on_a_pad_vetoes_it_all_the_way_down(void **state)
{
    (void)state;
    script *play = over_a_pad(tally_setup(9737, 16));
    const alight_result *result = script_fly(play, script_leg_to(play, 3, PAD.at_m, 8));
    assert_int_equal(result->pads[0].veto, ALIGHT_WHY_NONE);
    scene_add_box(play->world, (scene_plot){PAD.at_m.x, PAD.at_m.y, 0.7, 0.7, 0}, 0.3);
    const trial_leg leg = script_leg_to(play, 4, PAD.at_m, 3);
    for (int frame = 0; frame < leg.frames; frame++)
        assert_int_equal(script_step(play, &leg)->pads[0].veto, ALIGHT_WHY_OBSTACLE);
    script_close(play);
}

/* At this height people are too small, and the pad's edge is too faint to be sure of that. */
static void a_guess_does_not_sharpen_a_pad_into_clearing(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9738, 21);
    setup.options.pad_size_m = 2;
    script *play = over_a_pad(setup);
    play->actors[0] = (actor){"pad", STAY, 2, true, .score = 0.85};
    play->guess_factor = 0.7;
    play->guess_share = 0.05;
    const alight_result *result = script_fly(play, script_leg(1, STAY));
    assert_int_equal(result->height_from, ALIGHT_FROM_FUSED);
    assert_int_equal(result->site.missing, ALIGHT_MISSING_PEOPLE);
    script_close(play);
}

static void a_black_picture_is_no_search(void **state)
{
    (void)state;
    script *play = over_a_pad(tally_setup(9739, 15));
    play->actors[0].size_m = 1.5;
    const alight_result *result = script_fly(play, script_leg(2, (xyz){3, 0, 0}));
    assert_true(result->has_site && result->site.cleared);
    trial_leg dark = script_leg(0.1, STAY);
    dark.picture = PICTURE_BLACK;
    play->actors[0].missed = true;
    assert_false(script_fly(play, dark)->has_site && result->site.cleared);

    play->actors[1] = (actor){"person", {2, 1, 0}, .score = 0.8};
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->person_count, 1);
    play->actors[1].missed = true;
    for (int frame = 0; frame < 10; frame++)
        assert_int_equal(script_fly(play, dark)->person_count, 1);
    script_close(play);
}

static void a_held_pad_lasts_down_to_half_a_metre(void **state)
{
    (void)state;
    script *play = over_a_pad(tally_setup(9740, 26));
    play->actors[0].size_m = 3;
    play->actors[1] = (actor){"flag", {4, 4, 0}, 1, .score = 0.8};
    const alight_result *result = script_fly(play, script_leg_to(play, 3, PAD.at_m, 17));
    const int id = result->site.id;
    assert_true(result->site.on_pad && alight_scanner_hold_site(play->run.scanner, id));
    assert_false(alight_scanner_hold_site(play->run.scanner, result->flags[0].id));
    script_fly(play, script_leg_to(play, 2, PAD.at_m, 12));
    for (int stage = 0; stage < 3; stage++) {
        const trial_leg leg = script_leg_to(play, 4, PAD.at_m, (double[]){4, 1.5, 0.5}[stage]);
        for (int frame = 0; frame < leg.frames; frame++) {
            play->actors[0].missed = frame % 10 > 6;
            script_step(play, &leg);
            assert_int_equal(result->why_no_site, ALIGHT_WHY_NONE);
            assert_int_equal(result->site.missing, 0);
            assert_int_equal(result->site.id, id);
            assert_true(level_gap_m(script_true_spot(play, &result->site.place).point_m, PAD.at_m) <
                        0.05);
        }
    }
    assert_float_equal(result->site.place.camera_m[2], 0.5, 0.05);
    assert_true(level_gap_m(script_place_m(play, &result->flags[0].place), play->actors[1].at_m) <
                0.5);
    script_close(play);
}

static void a_held_pad_that_goes_is_lost(void **state)
{
    (void)state;
    script *play = over_a_pad(tally_setup(9750, 10));
    const alight_result *result = script_fly(play, script_leg(2, (xyz){3, 0, 0}));
    assert_true(alight_scanner_hold_site(play->run.scanner, result->pads[0].id));
    play->actors[0].missed = true;
    assert_int_equal(script_fly(play, script_leg(3.2, STAY))->why_no_site, ALIGHT_WHY_LOST);
    play->actors[0].missed = false;
    assert_true(script_fly(play, script_leg(0.1, STAY))->site.on_pad);
    alight_scanner_release_site(play->run.scanner, true);
    assert_true(script_fly(play, script_leg(0.1, STAY))->has_site && !result->site.on_pad);
    assert_true(level_gap_m(script_place_m(play, &result->site.place), PAD.at_m) > 1.3);
    script_close(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_size_gives_height),
        cmocka_unit_test(a_pad_of_another_size_widens_the_height),
        cmocka_unit_test(a_hover_clears_a_pad_unless_the_height_is_a_guess),
        cmocka_unit_test(a_pad_is_preferred_but_not_a_passing_one),
        cmocka_unit_test(faint_huge_and_nested_pads),
        cmocka_unit_test(measured_hazards_veto_a_pad),
        cmocka_unit_test(a_false_pad_on_a_ledge_a_tree_or_rubble_is_vetoed),
        cmocka_unit_test(a_veto_is_lifted_only_from_as_near),
        cmocka_unit_test(what_arrives_on_a_pad_vetoes_it_all_the_way_down),
        cmocka_unit_test(a_guess_does_not_sharpen_a_pad_into_clearing),
        cmocka_unit_test(a_black_picture_is_no_search),
        cmocka_unit_test(a_held_pad_lasts_down_to_half_a_metre),
        cmocka_unit_test(a_held_pad_that_goes_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
