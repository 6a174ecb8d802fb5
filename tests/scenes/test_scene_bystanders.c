/* People around a pad that is being landed on. */
#include "landing.h"

/* One turn on the spot shows all of the circle. */
static void a_tilted_camera_searches_at_a_given_height(void **state)
{
    (void)state;
    for (int given = 0; given < 2; given++) {
        trial_setup setup = landing_small_camera(9970, 2.6);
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

static void someone_who_steps_in_vetoes_at_once_and_an_alarm_passes(void **state)
{
    (void)state;
    for (int rate = 10; rate <= 30; rate += 20) {
        script *play = landing_low_over_a_held_pad(9990);
        const trial_leg tenth = landing_at_rate(script_leg(0.1, STAY), rate);
        play->actors[1] = (actor){"person", {0, 2, 0}, .score = 0.27};
        assert_int_equal(script_step(play, &tenth)->why_no_site, ALIGHT_WHY_PERSON);
        play->actors[1].missed = true;
        assert_true(script_fly(play, landing_at_rate(script_leg(0.7, STAY), rate))->has_site);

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

static void someone_on_the_held_pad_is_not_taken_for_it(void **state)
{
    (void)state;
    for (int sure = 0; sure < 2; sure++) {
        script *play = over_a_held_pad_with(sure ? 0.9 : 0.35, 14);
        play->actors[0].size_m = sure ? 0.9 : 2;
        play->actors[1].at_m = STAY;
        assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_PERSON);
        script_close(play);
    }
}

/* The caller's detector has a tighter box around them, and is sure. */
static void the_surer_of_two_sightings_sets_the_score(void **state)
{
    (void)state;
    script *play = over_a_held_pad_with(0.35, 14);
    const alight_result *result = script_fly(play, script_leg(0.1, STAY));
    alight_object own = result->objects[0];
    assert_string_equal(own.class_name, "person");
    own.box = (alight_box){own.box.x_px + 3, own.box.y_px + 3, own.box.width_px - 6,
                           own.box.height_px - 6};
    own.score = 0.9;
    play->run.frame.objects = &own;
    play->run.frame.object_count = 1;
    script_fly(play, script_leg(0.1, STAY));
    assert_true(result->object_count == 2 && result->objects[0].score == 0.9);
    play->run.frame.object_count = 0;
    assert_int_equal(script_fly(play, script_leg(5, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    script_close(play);
}

static void a_jump_of_the_local_frame_undoes_the_search(void **state)
{
    (void)state;
    script *play = over_a_held_pad_with(0.9, 14);
    play->actors[1].class_name = NULL;
    assert_true(script_fly(play, script_leg(1, STAY))->site.cleared);
    play->run.frame.resets++;
    const alight_result *result = script_fly(play, script_leg(0.5, STAY));
    assert_false(result->has_site && result->site.cleared);
    script_close(play);
}

/* Something stands by the pad and then leaves, after the camera has climbed too far to tell. */
static void someone_recognised_late_leaves_no_obstacle_behind(void **state)
{
    (void)state;
    for (int recognised = 0; recognised < 2; recognised++) {
        script *play = landing_low_over_a_held_pad(9993);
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_camera_searches_at_a_given_height),
        cmocka_unit_test(someone_who_steps_in_vetoes_at_once_and_an_alarm_passes),
        cmocka_unit_test(a_new_search_rules_out_only_an_unconfirmed_sighting),
        cmocka_unit_test(what_stays_small_and_faint_is_clutter_until_one_fair_score),
        cmocka_unit_test(a_look_that_rules_nobody_out_dismisses_nobody),
        cmocka_unit_test(a_person_in_a_surer_pads_own_box_is_that_pad),
        cmocka_unit_test(someone_on_the_held_pad_is_not_taken_for_it),
        cmocka_unit_test(the_surer_of_two_sightings_sets_the_score),
        cmocka_unit_test(a_jump_of_the_local_frame_undoes_the_search),
        cmocka_unit_test(someone_recognised_late_leaves_no_obstacle_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
