/* What a guide needs of the scanner in a landing. */
#include "script.h"
#include <stdio.h>

static const xyz STAY = {0, 0, 0};

static trial_setup small_camera(int case_number, double height_m)
{
    trial_setup setup = tally_setup(case_number, height_m);
    setup.camera = setup.lens = optics_pinhole(320, 240, 70);
    return setup;
}

static trial_leg at_rate(trial_leg leg, int frames_per_s)
{
    leg.frames = (int)lround(frames_per_s * leg.seconds);
    return leg;
}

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
        trial_setup setup = small_camera(9950 + flight, 6);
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
            const trial_leg leg = at_rate(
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
    trial_setup setup = small_camera(9955, 3);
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
        const trial_setup setup = small_camera(9960 + i, 9);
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
        trial_setup setup = small_camera(9965 + i, i < 2 ? 1.5 : 3);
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

/* One turn on the spot shows all of the circle. */
static void a_tilted_camera_searches_at_a_given_height(void **state)
{
    (void)state;
    for (int given = 0; given < 2; given++) {
        trial_setup setup = small_camera(9970, 2.6);
        setup.start.yaw_deg = 0;
        setup.start.mount_pitch_deg = 45;
        setup.options.person_distance_m = 3;
        script *play = script_open(tally_ground(&setup, 0), setup);
        play->actors[0] = (actor){"pad", {1.5, 0, 0}, 1, .score = 0.9};
        play->run.frame.height_m = given * 2.6;
        play->run.frame.height_sigma_m = 0.1;
        const alight_result *result = script_fly(play, script_leg(1, STAY));
        assert_int_equal(result->height_from, given ? ALIGHT_FROM_GIVEN : ALIGHT_FROM_NOTHING);
        assert_int_equal(result->site.missing, ALIGHT_MISSING_PEOPLE);
        assert_int_equal(isnan(result->site.unsearched.north_m), !given);
        assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
        script_fly(play, (trial_leg){.frames = 60, .seconds = 6, .turn_deg = 360});
        script_fly(play, script_leg(2, (xyz){-2, 0, 0}));
        assert_int_equal(result->has_site && result->site.cleared, given);
        script_close(play);
    }
}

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

/* In travel that moves the picture far more than the turns do. */
static void the_pictures_give_the_turn(void **state)
{
    (void)state;
    const trial_setup setup = small_camera(9980, 6);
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
    trial_setup setup = small_camera(9985, 5);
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

static script *low_over_a_held_pad(int case_number)
{
    trial_setup setup = small_camera(case_number, 3);
    setup.start.yaw_deg = 0;
    setup.start.north_m = -1;
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", STAY, 1, .score = 0.9};
    assert_true(alight_scanner_hold_site(play->run.scanner,
                                         script_fly(play, script_leg(1, (xyz){2, 0, 0}))->site.id));
    script_fly(play, script_leg(1, (xyz){-1, 0, 0}));
    return play;
}

static void someone_who_steps_in_vetoes_at_once_and_an_alarm_passes(void **state)
{
    (void)state;
    for (int rate = 10; rate <= 30; rate += 20) {
        script *play = low_over_a_held_pad(9990);
        const trial_leg tenth = at_rate(script_leg(0.1, STAY), rate);
        play->actors[1] = (actor){"person", {0, 2, 0}, .score = 0.27};
        assert_int_equal(script_step(play, &tenth)->why_no_site, ALIGHT_WHY_PERSON);
        play->actors[1].missed = true;
        assert_true(script_fly(play, at_rate(script_leg(0.7, STAY), rate))->has_site);

        /* At the edge they cannot be looked for, so they stay until their place is seen empty. */
        play->actors[1] = (actor){"person", {0, 2, 0}, .score = 0.6};
        script_fly(play, tenth);
        play->actors[1].missed = true;
        assert_false(script_fly(play, script_leg(7, STAY))->has_site);
        assert_true(script_fly(play, script_leg(4, (xyz){0, 0, -4}))->has_site);
        script_close(play);
    }
}

/* They stand 8 m away, and are not seen again. */
static void a_new_search_rules_out_only_an_unconfirmed_sighting(void **state)
{
    (void)state;
    for (int sure = 0; sure < 2; sure++) {
        trial_setup setup = tally_setup(9991, 14);
        setup.start.yaw_deg = 0;
        setup.start.north_m = 4;
        setup.shrink = 2;
        script *play = script_open(tally_ground(&setup, 0), setup);
        play->actors[0] = (actor){"pad", STAY, 2, .score = 0.9};
        const alight_result *result = script_fly(play, script_leg(1.5, (xyz){-3, 0, 0}));
        assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
        play->actors[1] = (actor){"person", {7.6, 3, 0}, .score = sure ? 0.7 : 0.42};
        assert_int_equal(script_fly(play, script_leg(0.4, STAY))->person_count, 1);
        play->actors[1].missed = true;
        script_fly(play, script_leg(0.3, (xyz){-1, 0, 0}));
        assert_int_equal(script_fly(play, script_leg(3, STAY))->why_no_site, ALIGHT_WHY_PERSON);
        assert_int_equal(script_fly(play, script_leg(1.5, STAY))->has_site, !sure);
        assert_int_equal(result->person_count, 1);
        script_close(play);
    }
}

static script *over_a_held_pad_with(double person_score, double height_m)
{
    trial_setup setup = tally_setup(9992, height_m);
    setup.start.yaw_deg = 0;
    setup.start.north_m = height_m / 4;
    setup.shrink = 2;
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", STAY, 2, .score = 0.9};
    const trial_leg pass = script_leg(1.5, (xyz){-height_m / 4, 0, 0});
    assert_true(alight_scanner_hold_site(play->run.scanner, script_fly(play, pass)->site.id));
    play->actors[1] = (actor){"person", {0, 2.5, 0}, .score = person_score};
    return play;
}

static void what_stays_small_and_faint_is_clutter_until_one_fair_score(void **state)
{
    (void)state;
    script *near = over_a_held_pad_with(0.35, 8);
    assert_int_equal(script_fly(near, script_leg(5, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    script_close(near);

    script *play = over_a_held_pad_with(0.35, 14);
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    assert_int_equal(script_fly(play, script_leg(2.6, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    assert_true(script_fly(play, script_leg(0.6, STAY))->has_site);
    play->actors[1].score = 0.41;
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    play->actors[1].score = 0.35;
    assert_int_equal(script_fly(play, script_leg(5, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    script_close(play);
}

static void a_look_that_rules_nobody_out_dismisses_nobody(void **state)
{
    (void)state;
    script *play = over_a_held_pad_with(0.35, 22);
    const alight_result *result = script_fly(play, script_leg(5, STAY));
    assert_true(result->search_range_m < 22 && result->object_count == 2);
    assert_int_equal(result->why_no_site, ALIGHT_WHY_PERSON);
    script_close(play);
}

static void a_person_in_a_surer_pads_own_box_is_that_pad(void **state)
{
    (void)state;
    for (int sure = 0; sure < 2; sure++) {
        script *play = over_a_held_pad_with(sure ? 0.45 : 0.35, 8);
        play->actors[0].size_m = 0.6;
        play->actors[1].at_m = STAY;
        assert_int_equal(script_fly(play, script_leg(0.1, STAY))->person_count, sure);
        script_close(play);
    }
}

/* Something stands by the pad and then leaves, after the camera has climbed too far to tell. */
static void someone_recognised_late_leaves_no_obstacle_behind(void **state)
{
    (void)state;
    for (int recognised = 0; recognised < 2; recognised++) {
        script *play = low_over_a_held_pad(9993);
        scene_add_box(play->world, (scene_plot){0, 0.9, 0.4, 0.4, 0}, 0.6);
        assert_int_equal(script_fly(play, script_leg(1.5, (xyz){1, 0, 0}))->why_no_site,
                         ALIGHT_WHY_OBSTACLE);
        play->actors[1] = (actor){"person", {0, 0.9, 0}, .score = 0.7, .missed = !recognised};
        script_fly(play, script_leg(3, (xyz){-1, 0, -5}));
        play->world->solid_count--;
        play->actors[1].missed = true;
        script_fly(play, script_leg(3, (xyz){2, 0, 0}));
        assert_int_equal(script_fly(play, script_leg(3, (xyz){-2, 0, 0}))->why_no_site,
                         recognised ? ALIGHT_WHY_NONE : ALIGHT_WHY_OBSTACLE);
        script_close(play);
    }
}

static void a_held_pad_keeps_its_size_while_the_camera_looks_away(void **state)
{
    (void)state;
    trial_setup setup = small_camera(9993, 3);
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

static void a_held_site_keeps_its_height_through_blur(void **state)
{
    (void)state;
    script *play = low_over_a_held_pad(9992);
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
    trial_setup setup = small_camera(9994, 6);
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
    const trial_setup setup = small_camera(9996, 8);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_platform_of_unknown_size_is_followed_to_the_commit_height),
        cmocka_unit_test(a_known_size_gives_height_when_the_pad_overflows),
        cmocka_unit_test(close_up_a_pad_must_show_an_h_or_be_sure),
        cmocka_unit_test(a_flag_is_placed_in_the_air),
        cmocka_unit_test(a_tilted_camera_searches_at_a_given_height),
        cmocka_unit_test(a_path_is_clear_only_where_it_is_measured),
        cmocka_unit_test(foliage_beside_the_way_ends_a_clear_path),
        cmocka_unit_test(a_pad_does_not_lend_its_proof_to_what_lies_beside_it),
        cmocka_unit_test(the_pictures_give_the_turn),
        cmocka_unit_test(a_calm_hover_is_not_frozen_but_a_blind_descent_is),
        cmocka_unit_test(someone_who_steps_in_vetoes_at_once_and_an_alarm_passes),
        cmocka_unit_test(a_new_search_rules_out_only_an_unconfirmed_sighting),
        cmocka_unit_test(what_stays_small_and_faint_is_clutter_until_one_fair_score),
        cmocka_unit_test(a_look_that_rules_nobody_out_dismisses_nobody),
        cmocka_unit_test(a_person_in_a_surer_pads_own_box_is_that_pad),
        cmocka_unit_test(someone_recognised_late_leaves_no_obstacle_behind),
        cmocka_unit_test(a_held_pad_keeps_its_size_while_the_camera_looks_away),
        cmocka_unit_test(a_held_site_keeps_its_height_through_blur),
        cmocka_unit_test(the_scale_outlasts_a_low_hover),
        cmocka_unit_test(a_model_that_found_too_little_water_clears_no_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
