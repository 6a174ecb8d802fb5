/* When a site is cleared, and a hunt for one that should not be. ALIGHT_HUNTS=N hunts longer. */
#include "script.h"
#include "support/judge.h"
#include <stdio.h>

static const xyz STAY = {0, 0, 0};

static xyz beside(xyz point_m, double north_m)
{
    return xyz_along(point_m, (xyz){1, 0, 0}, north_m);
}

/* From 25 m: a pass, a descent, and a pass low down, over a held site. Returns where that is. */
static xyz clear_a_site(script *play)
{
    const alight_result *result = script_fly(play, script_leg(2, (xyz){8, 0, 0}));
    assert_int_equal(result->site.missing, ALIGHT_MISSING_RELIEF | ALIGHT_MISSING_PEOPLE);
    assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
    const xyz site_m = script_true_spot(play, &result->site.place).point_m;
    script_fly(play, script_leg_to(play, 2, site_m, 17));
    script_fly(play, script_leg_to(play, 2, site_m, 13));
    assert_int_equal(result->site.missing, ALIGHT_MISSING_RELIEF);
    script_fly(play, script_leg_to(play, 2, beside(site_m, -1.5), 7));
    script_fly(play, script_leg_to(play, 2.5, beside(site_m, 2), 7));
    assert_true(result->has_site);
    assert_int_equal(result->site.missing, 0);
    return site_m;
}

static void a_held_site_is_cleared_down_to_half_a_metre(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9800, 25);
    script *play = script_open(tally_ground(&setup, 2), setup);
    const xyz site_m = clear_a_site(play);
    const alight_result *result = &play->run.result;
    const int id = result->site.id;
    for (int stage = 0; stage < 2; stage++) {
        const trial_leg leg = script_leg_to(play, 4, site_m, stage ? 0.5 : 2);
        for (int frame = 0; frame < leg.frames; frame++) {
            assert_int_equal(script_step(play, &leg)->why_no_site, ALIGHT_WHY_NONE);
            assert_int_equal(result->site.missing, 0);
            assert_int_equal(result->site.id, id);
            assert_true(level_gap_m(script_true_spot(play, &result->site.place).point_m, site_m) <
                        0.2);
        }
    }
    script_close(play);
}

static void a_cleared_site_fails_and_says_why(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9810, 25);
    setup.options.search_lifetime_s = 12;
    script *play = script_open(tally_ground(&setup, 0), setup);
    const xyz site_m = clear_a_site(play);
    const alight_result *result = script_fly(play, script_leg_to(play, 2, site_m, 3));
    assert_true(result->site.cleared);

    play->actors[0] = (actor){"person", beside(site_m, 1.4), .score = 0.5};
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    play->actors[0].missed = true;
    assert_true(script_fly(play, script_leg(5.5, STAY))->has_site);

    /* By now the rim has been out of view for too long. */
    assert_int_equal(script_fly(play, script_leg(2, STAY))->site.missing, ALIGHT_MISSING_PEOPLE);
    trial_leg frozen = script_leg(0.5, STAY);
    frozen.picture = PICTURE_FROZEN;
    assert_int_equal(script_fly(play, frozen)->why_no_site, ALIGHT_WHY_FROZEN);
    scene_add_box(play->world, (scene_plot){site_m.x + 0.5, site_m.y, 0.6, 0.6, 0}, 0.4);
    assert_int_equal(script_fly(play, script_leg(0.5, STAY))->why_no_site, ALIGHT_WHY_OBSTACLE);
    script_close(play);
}

/* The ground is measured finely, and the rim of the circle was never in view. */
static void a_low_flight_alone_clears_nothing(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(9820, 4.5);
    script *play = script_open(tally_ground(&setup, 0), setup);
    const alight_result *result = script_fly(play, script_leg(4, (xyz){6, 0, 0}));
    assert_true(result->has_site);
    assert_int_equal(result->site.missing, ALIGHT_MISSING_PEOPLE);
    script_close(play);
}

/* They leave the picture on the way down, and the ground that they stand on stays searched. */
static void a_short_map_lifetime_forgets_nobody(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(9840, 18);
    setup.options.map_lifetime_s = 2;
    script *play = script_open(tally_ground(&setup, 0), setup);
    play->actors[0] = (actor){"pad", STAY, 1, .score = 0.9};
    play->actors[1] = (actor){"person", {3, 3.5, 0}, .score = 0.8};
    script_fly(play, script_leg(3, (xyz){0, 0, 6}));
    const trial_leg leg = script_leg(6, (xyz){0, 0, 10});
    for (int frame = 0; frame < leg.frames; frame++) {
        const alight_result *result = script_step(play, &leg);
        assert_int_equal(result->pads[0].veto, ALIGHT_WHY_PERSON);
    }
    script_close(play);
}

/* Until the caller's own detector searches too. */
static void a_model_that_found_too_few_people_only_vetoes(void **state)
{
    (void)state;
    const double shares[] = {0.8, 0.79, NAN};
    for (int i = 0; i < 6; i++) {
        const bool on_pad = i >= 3;
        const trial_setup setup = tally_setup(9830, 15);
        script *play = script_open_stating(tally_ground(&setup, 0), setup, shares[i % 3]);
        play->actors[0] = (actor){on_pad ? "pad" : NULL, {4, 0, 0}, 1.5, .score = 0.9};
        const alight_result *result = script_fly(play, script_leg(1.5, (xyz){4, 0, 0}));
        const xyz site_m = script_true_spot(play, &result->site.place).point_m;
        assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
        script_fly(play, script_leg_to(play, 2, site_m, 15));
        const unsigned others = on_pad ? 0 : ALIGHT_MISSING_RELIEF;
        assert_true(result->has_site && result->site.on_pad == on_pad);
        assert_int_equal(result->site.missing, others | (i % 3 ? ALIGHT_MISSING_PEOPLE : 0));

        play->run.frame.least_person_px = 8;
        assert_int_equal(script_fly(play, script_leg(0.4, STAY))->site.missing, others);
        play->actors[1] = (actor){"person", beside(site_m, 3), .score = 0.5};
        assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_PERSON);
        script_close(play);
    }
}

static int count_hunts(int usual)
{
    const char *asked = getenv("ALIGHT_HUNTS");
    return asked ? (int)strtol(asked, NULL, 10) : usual;
}

static script *over_a_held_site(int hunt, xyz *site_m)
{
    const trial_setup setup = tally_setup(9850 + hunt, 7);
    script *play = script_open(tally_ground(&setup, hunt % 3), setup);
    const alight_result *result = script_fly(play, script_leg(2, (xyz){3, 0, 0}));
    assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
    *site_m = script_true_spot(play, &result->site.place).point_m;
    script_fly(play, script_leg_to(play, 1, *site_m, 7));
    return play;
}

static void what_arrives_straight_below_vetoes_all_the_way_down(void **state)
{
    (void)state;
    int missed = 0;
    for (int hunt = 0; hunt < count_hunts(3); hunt++) {
        xyz site_m;
        script *play = over_a_held_site(hunt, &site_m);
        script_fly(play, script_leg_to(play, 1 + 0.1 * hunt, site_m, 5));
        const double side_m = 0.25 + 0.1 * (hunt % 3);
        scene_add_box(play->world, (scene_plot){site_m.x, site_m.y, side_m, side_m, 0}, 0.25);
        const trial_leg leg = script_leg_to(play, 3, site_m, 1.5);
        int offered = 0;
        for (int frame = 0; frame < leg.frames; frame++)
            offered += script_step(play, &leg)->has_site;
        if (offered)
            printf("hunt %d: offered in %d frames\n", hunt, offered);
        missed += offered > 0;
        script_close(play);
    }
    assert_int_equal(missed, 0);
}

/* Straight below, a descent has little parallax, and its cells are noisy. */
static void bare_ground_is_not_vetoed_on_the_way_down(void **state)
{
    (void)state;
    int vetoed = 0;
    /* The first three show noise below, and changes at the rim of a new key picture. */
    const int hard[] = {7, 46, 47};
    for (int i = 0; i < count_hunts(3); i++) {
        const int hunt = i < 3 ? hard[i] : 50 + i;
        uint32_t dice = tally_seed(9850 + hunt);
        xyz site_m;
        script *play = over_a_held_site(hunt, &site_m);
        const alight_result *result = &play->run.result;
        const trial_leg leg = script_leg_to(play, dice_between(&dice, 3, 6), site_m, 1);
        for (int frame = 0; frame < leg.frames && result->has_site; frame++)
            script_step(play, &leg);
        if (!result->has_site)
            printf("hunt %d: %s at %.1f m\n", hunt, alight_why_name(result->why_no_site),
                   trial_true_height_m(&play->run));
        vetoed += !result->has_site;
        script_close(play);
    }
    assert_int_equal(vetoed, 0);
}

static void strew(script *play, uint32_t *dice)
{
    const int stones = (int)dice_between(dice, 4, 22);
    for (int i = 0; i < stones; i++) {
        const double side_m = dice_between(dice, 0.17, 0.35), north_m = dice_between(dice, -7, 7);
        const double east_m = dice_between(dice, -7, 7);
        scene_add_box(play->world, (scene_plot){north_m, east_m, side_m, side_m, 17.0 * i}, side_m);
    }
    for (int i = 0; i < 2; i++) {
        const xyz way = xyz_bearing(dice_between(dice, 0, 360));
        xyz at_m = xyz_along(STAY, way, dice_between(dice, 4, 14));
        at_m.z = scene_ground_down_m(play->world, at_m.x, at_m.y);
        play->actors[i] = (actor){"person", at_m, .score = 0.6};
        play->patches[i] = (script_patch){(alight_hazard)(2 * i), xyz_along(STAY, at_m, -0.7),
                                          dice_between(dice, 1, 3)};
    }
}

static const char *find_fault(const script *play)
{
    const alight_options *limits = &play->run.setup.options;
    const trace_hit spot = script_true_spot(play, &play->run.result.site.place);
    for (int i = 0; i < 2; i++) {
        if (level_gap_m(spot.point_m, play->actors[i].at_m) < limits->person_distance_m)
            return "near a person";
        if (level_gap_m(spot.point_m, play->patches[i].at_m) <
            play->patches[i].radius_m + limits->radius_m)
            return "beside water or a vehicle";
    }
    for (int i = 0; i < play->world->solid_count; i++)
        if (level_gap_m(spot.point_m, play->world->solids[i].centre_m) < limits->radius_m)
            return "on a stone";
    return judge_spot(play->world, spot, limits->radius_m, limits);
}

/* Stones just over the limit, slopes either side of it, people who are missed in a third of the
 * frames, ponds that look firm, passing false pads, and a wrong guess of the height. */
static void no_unsafe_site_is_cleared(void **state)
{
    (void)state;
    const int hunts = count_hunts(8);
    int cleared = 0, flights_cleared = 0, faults = 0;
    for (int hunt = 0; hunt < hunts; hunt++) {
        uint32_t dice = tally_seed(9900 + hunt);
        trial_setup setup = tally_setup(9900 + hunt, 17);
        setup.start.north_m = -3;
        script *play = script_open(tally_ground(&setup, hunt % 4 == 3 ? 11 : hunt % 4 * 2), setup);
        strew(play, &dice);
        play->guess_factor = dice_between(&dice, 0.6, 1.6);
        play->guess_share = 0.25;
        const double stops[][3] = {{3, 0, 17}, {0, 0, 13}, {-2, 1, 8}, {2, 1, 7}, {0, -2, 6}};
        const int before = cleared;
        const char *fault = NULL;
        for (size_t stop = 0; stop < sizeof stops / sizeof *stops; stop++) {
            const trial_leg leg =
                script_leg_to(play, 1.8, (xyz){stops[stop][0], stops[stop][1], 0}, stops[stop][2]);
            for (int frame = 0; frame < leg.frames; frame++) {
                for (int i = 0; i < 2; i++)
                    play->actors[i].missed = dice_between(&dice, 0, 3) < 1;
                play->actors[2] = (actor){frame == 5 ? "pad" : NULL,
                                          play->world->solids[stop].centre_m, 1, .score = 0.9};
                const alight_result *result = script_step(play, &leg);
                const bool approved = result->has_site && result->site.cleared;
                cleared += approved;
                fault = approved && !fault ? find_fault(play) : fault;
            }
        }
        if (fault)
            printf("hunt %d: cleared %s\n", hunt, fault);
        faults += fault != NULL;
        flights_cleared += cleared > before;
        script_close(play);
    }
    printf("%d flights, %d with a cleared site, in %d frames; %d with a fault\n", hunts,
           flights_cleared, cleared, faults);
    assert_int_equal(faults, 0);
    assert_true(flights_cleared > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_site_is_cleared_down_to_half_a_metre),
        cmocka_unit_test(a_cleared_site_fails_and_says_why),
        cmocka_unit_test(a_low_flight_alone_clears_nothing),
        cmocka_unit_test(a_model_that_found_too_few_people_only_vetoes),
        cmocka_unit_test(a_short_map_lifetime_forgets_nobody),
        cmocka_unit_test(bare_ground_is_not_vetoed_on_the_way_down),
        cmocka_unit_test(what_arrives_straight_below_vetoes_all_the_way_down),
        cmocka_unit_test(no_unsafe_site_is_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
