/* A model's guesses, hazards and people, beside what motion measures. */
#include "script.h"

static const xyz STAY = {0, 0, 0};

static script *over_level_ground(int case_number, double height_m)
{
    const trial_setup setup = tally_setup(case_number, height_m);
    return script_open(tally_ground(&setup, 0), setup);
}

/* Flies north until there is a site, and returns where that is. */
static xyz find_a_site(script *play)
{
    const alight_result *result =
        script_fly(play, script_leg(2, (xyz){-0.35 * play->run.course.down_m, 0, 0}));
    assert_true(result->has_site);
    return script_true_spot(play, &result->site.place).point_m;
}

static void a_still_guesses_and_motion_takes_over(void **state)
{
    (void)state;
    script *play = over_level_ground(9500, 40);
    play->guess_factor = 1.3;
    play->guess_share = 0.25;
    play->actors[0] = (actor){"surface", {3, 0, 0}, 12, .score = 0.9, .slope_deg = {2, 1}};
    play->actors[1] = (actor){"surface", {3, 9, 0}, 5, .score = 0.9, .slope_deg = {40, 3}};
    const alight_result *result = script_fly(play, script_leg(1, STAY));
    assert_int_equal(result->height_from, ALIGHT_FROM_STILL);
    assert_float_equal(result->height_m, 52, 0.01);
    assert_float_equal(result->height_sigma_m, 13, 0.01); /* ten stills are no better than one */
    assert_int_equal(result->surface_count, 2);
    assert_int_equal(result->surfaces[0].verdict, ALIGHT_UNKNOWN);
    assert_false(result->surfaces[0].candidate || result->has_site);
    assert_int_equal(result->surfaces[1].verdict, ALIGHT_UNSAFE);

    play->actors[1] = (actor){"surface", {10, 0, 0}, 16, .score = 0.9, .slope_deg = {40, 3}};
    find_a_site(play);
    assert_int_equal(result->height_from, ALIGHT_FROM_MOTION);
    assert_float_equal(result->height_m, 40, 0.8);
    assert_true(result->height_sigma_m < 1.2);
    for (int i = 0; i < result->surface_count; i++)
        assert_int_equal(result->surfaces[i].slope_from, ALIGHT_FROM_MOTION);

    play->guess_factor = 1.02;
    play->guess_share = 0.02;
    script_fly(play, script_leg(0.1, STAY));
    assert_int_equal(result->height_from, ALIGHT_FROM_FUSED);
    assert_float_equal(result->height_m, 40, 0.8);

    /* A sure guess that is far out moves nothing, and takes some certainty away. */
    play->guess_factor = 3;
    script_fly(play, script_leg(0.1, STAY));
    assert_int_equal(result->height_from, ALIGHT_FROM_MOTION);
    assert_float_equal(result->height_m, 40, 0.8);
    assert_true(result->height_sigma_m > 4);
    script_close(play);
}

static void hazards_veto_level_ground(void **state)
{
    (void)state;
    const alight_why whys[] = {ALIGHT_WHY_WATER, ALIGHT_WHY_VEGETATION, ALIGHT_WHY_VEHICLE};
    for (int kind = 0; kind < ALIGHT_HAZARD_KINDS; kind++) {
        script *play = over_level_ground(9510 + kind, 25);
        play->run.frame.turns_to_upright = kind + 1;
        const xyz first_m = xyz_along(find_a_site(play), (xyz){0, 1, 0}, 2);
        play->patches[0] = (script_patch){(alight_hazard)kind, first_m, 5};
        const alight_result *result = script_fly(play, script_leg(0.5, (xyz){0.5, 0, 0}));
        assert_true(result->has_site);
        assert_true(level_gap_m(script_true_spot(play, &result->site.place).point_m, first_m) >=
                    5 + 0.9 * result->site.radius_m);

        enum { WIDTH_PX = 64, HEIGHT_PX = 48 };
        uint8_t mask[HEIGHT_PX][WIDTH_PX];
        alight_scanner_mask(play->run.scanner, mask[0], WIDTH_PX, HEIGHT_PX);
        for (int y = 0; y < HEIGHT_PX; y++)
            for (int x = 0; x < WIDTH_PX; x++) {
                const alight_place pixel = {.x_px = 10 * x + 4.5, .y_px = 10 * y + 4.5};
                const double out_m =
                    level_gap_m(script_true_spot(play, &pixel).point_m, first_m) - 5;
                assert_true(fabs(out_m) < 1.5 ||
                            (mask[y][x] == ALIGHT_MASK_WATER + kind) == (out_m < 0));
            }

        play->patches[0].radius_m = 100;
        script_fly(play, script_leg(0.5, (xyz){0.5, 0, 0}));
        assert_int_equal(result->why_no_site, whys[kind]);
        assert_int_equal(result->surfaces[0].verdict, ALIGHT_UNSAFE);
        assert_int_equal(result->surfaces[0].why, whys[kind]);
        play->patches[0].radius_m = 0; /* the model loses it for a moment */
        script_fly(play, script_leg(0.3, STAY));
        assert_int_equal(result->why_no_site, whys[kind]);
        script_close(play);
    }
}

static void false_alarms_pass_and_weak_sightings_add_up(void **state)
{
    (void)state;
    script *play = over_level_ground(9520, 12);
    const xyz site_m = find_a_site(play);
    const alight_result *result = &play->run.result;
    assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
    play->actors[0] = (actor){"person", site_m, .score = 0.6};
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    play->actors[0].missed = true;
    assert_false(script_fly(play, script_leg(0.3, STAY))->has_site);
    assert_true(script_fly(play, script_leg(0.3, STAY))->has_site);

    play->actors[0] = (actor){"person", site_m, .score = 0.27};
    assert_true(script_fly(play, script_leg(0.2, STAY))->has_site);
    assert_int_equal(result->person_count, 0);
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    assert_int_equal(result->person_count, 1);
    assert_int_equal(result->object_count, 0);
    script_close(play);
}

/* The stone is too small to show from where the site was chosen. */
static void a_held_site_moves_aside_from_a_stone_within_its_first_disc(void **state)
{
    (void)state;
    script *play = over_level_ground(9525, 25);
    const xyz first_m = find_a_site(play);
    const alight_result *result = &play->run.result;
    const alight_site first = result->site;
    const xyz stone_m = xyz_along(first_m, (xyz){0, 1, 0}, 1.1);
    scene_add_box(play->world, (scene_plot){stone_m.x, stone_m.y, 0.2, 0.2, 0}, 0.2);
    assert_true(alight_scanner_hold_site(play->run.scanner, first.id));
    script_fly(play, script_leg_to(play, 8, xyz_along(first_m, (xyz){1, 0, 0}, -0.8), 7));
    int fine = 0;
    for (int pass = 0; pass < 6; pass++) {
        const trial_leg leg = script_leg(1.5, (xyz){pass % 2 ? -1.6 : 1.6, 0, 0});
        for (int frame = 0; frame < leg.frames; frame++) {
            if (!script_step(play, &leg)->has_site || result->site.missing & ALIGHT_MISSING_RELIEF)
                continue;
            const xyz site_m = script_true_spot(play, &result->site.place).point_m;
            assert_int_equal(result->site.id, first.id);
            assert_true(level_gap_m(site_m, stone_m) > 1.5);
            assert_true(level_gap_m(site_m, first_m) < first.radius_m - 0.75);
            fine++;
        }
    }
    assert_true(fine > 20);
    script_close(play);
}

static void a_walker_is_followed_and_their_zone_grows(void **state)
{
    (void)state;
    script *play = over_level_ground(9530, 15);
    actor *walker = play->actors;
    *walker = (actor){"person", xyz_along(find_a_site(play), (xyz){0, -2, 0}, 1), .score = 0.8};
    const alight_result *result = script_fly(play, script_leg(0.1, STAY));
    const int id = result->people[0].id;
    for (int frame = 0; frame < 45; frame++) {
        walker->at_m.y += 0.12;
        walker->missed = frame >= 25 || frame % 5 > 2;
        script_fly(play, script_leg(0.1, (xyz){0.05, 0.05, 0}));
        assert_int_equal(result->person_count, 1);
        assert_int_equal(result->people[0].id, id);
        const alight_track *told = result->people;
        assert_true(level_gap_m(script_place_m(play, &told->place), walker->at_m) <=
                    told->radius_m + 2 * told->place.sigma_m);
        assert_true(
            !result->has_site ||
            level_gap_m(script_true_spot(play, &result->site.place).point_m, walker->at_m) >= 5);
    }
    assert_true(result->people[0].unseen_s > 2 && result->people[0].radius_m > 3);
    script_close(play);
}

static void without_a_height_people_are_followed_in_the_picture(void **state)
{
    (void)state;
    script *play = over_level_ground(9540, 10);
    play->actors[0] = (actor){"person", {2, 1, 0}, .score = 0.8};
    const alight_result *result = script_fly(play, script_leg(0.5, STAY));
    play->actors[0].missed = true;
    script_fly(play, (trial_leg){.frames = 10, .seconds = 1, .turn_deg = 60});
    assert_int_equal(result->person_count, 1);
    assert_true(isnan(result->people[0].place.north_m) && isnan(result->people[0].radius_m));
    assert_true(level_gap_m(script_true_spot(play, &result->people[0].place).point_m,
                            play->actors[0].at_m) < 0.6);
    script_close(play);
}

/* The camera has six times the network's pixels across. */
static script *with_a_fine_camera(int case_number, double height_m)
{
    trial_setup setup = tally_setup(case_number, height_m);
    setup.camera = setup.lens = optics_pinhole(3840, 2880, 70);
    setup.shrink = 6;
    return script_open(tally_ground(&setup, 0), setup);
}

static void a_photo_is_searched_in_tiles(void **state)
{
    (void)state;
    script *play = with_a_fine_camera(9550, 60);
    play->guess_factor = 1;
    play->guess_share = 0.2;
    uint32_t dice = tally_seed(9550);
    for (int photo = 0; photo < 4; photo++) {
        for (int i = 0; i < SCRIPT_MOST; i++)
            play->actors[i] =
                (actor){"person", {5.0 * i - 18, dice_between(&dice, -18, 18), 0}, .score = 0.8};
        play->run.frame.turns_to_upright = photo;
        assert_int_equal(script_fly(play, tally_photos(&play->run.setup, 1, 0))->object_count,
                         SCRIPT_MOST);
        assert_true(play->looks > 1);
    }
    play->guess_factor = 8; /* nobody would be large enough */
    script_fly(play, tally_photos(&play->run.setup, 1, 0));
    assert_int_equal(play->looks, 1);
    script_close(play);
}

static void video_gets_one_tile_at_the_site(void **state)
{
    (void)state;
    script *play = with_a_fine_camera(9560, 60);
    const xyz site_m = find_a_site(play);
    const alight_result *result = script_fly(play, script_leg(1, STAY));
    assert_int_equal(result->site.missing, ALIGHT_MISSING_RELIEF);
    assert_int_equal(play->looks, 2);
    assert_true(play->input_px < 1.35 * 640 * 480);
    assert_true(alight_scanner_hold_site(play->run.scanner, result->site.id));
    play->actors[0] = (actor){"person", xyz_along(site_m, (xyz){0, 1, 0}, 4), .score = 0.8};
    assert_int_equal(script_fly(play, script_leg(0.1, STAY))->why_no_site, ALIGHT_WHY_PERSON);
    script_close(play);
}

static void two_threads_change_nothing(void **state)
{
    (void)state;
    alight_place places[2];
    for (int threads = 1; threads <= 2; threads++) {
        trial_setup setup = tally_setup(9570, 20);
        setup.options.threads = threads;
        script *play = script_open(tally_ground(&setup, 0), setup);
        play->actors[0] = (actor){"person", {5, 1, 0}, .score = 0.8};
        play->guess_factor = 1.2;
        play->guess_share = 0.2;
        find_a_site(play);
        places[threads - 1] = play->run.result.site.place;
        script_close(play);
    }
    assert_true(places[0].north_m == places[1].north_m && places[0].east_m == places[1].east_m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_still_guesses_and_motion_takes_over),
        cmocka_unit_test(hazards_veto_level_ground),
        cmocka_unit_test(false_alarms_pass_and_weak_sightings_add_up),
        cmocka_unit_test(a_held_site_moves_aside_from_a_stone_within_its_first_disc),
        cmocka_unit_test(a_walker_is_followed_and_their_zone_grows),
        cmocka_unit_test(without_a_height_people_are_followed_in_the_picture),
        cmocka_unit_test(a_photo_is_searched_in_tiles),
        cmocka_unit_test(video_gets_one_tile_at_the_site),
        cmocka_unit_test(two_threads_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
