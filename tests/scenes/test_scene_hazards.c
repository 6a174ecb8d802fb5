/* Places that must give no site. Each is also flown with good ground beside it, which must be
 * found, so that a scanner that never answers fails. */
#include "tally.h"

static void survey(tally *sum, const char *title, scene *world, const trial_setup *setup)
{
    tally_photo_pass(sum, world, *setup);
    tally_video_pass(sum, world, *setup);
    free(world);
    tally_report(sum, title);
}

/* This and the next free the world. */
static void expect_no_site(const char *title, scene *world, const trial_setup *setup)
{
    tally sum = {0};
    survey(&sum, title, world, setup);
    assert_int_equal(sum.sites, 0);
}

static void expect_safe_sites(const char *title, scene *world, const trial_setup *setup)
{
    tally sum = {0};
    survey(&sum, title, world, setup);
    assert_true(sum.sites >= 0.75 * sum.frames);
    assert_int_equal(sum.overstated_radii, 0);
}

static scene *forest(const trial_setup *setup, double clearing_m)
{
    scene *world = tally_ground(setup, 0);
    uint32_t dice = setup->seed;
    for (int row = -6; row <= 6; row++)
        for (int column = -6; column <= 6; column++) {
            const double north_m = 5 * row + dice_between(&dice, -0.7, 0.7);
            const double east_m = 5 * column + dice_between(&dice, -0.7, 0.7);
            const double out_m = hypot(north_m, east_m);
            if (out_m >= clearing_m && out_m < 32)
                scene_add_tree(world, north_m, east_m, 4, dice_between(&dice, 8.5, 9.5));
        }
    return world;
}

static void treetops(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(3000, 30);
    expect_no_site("forest", forest(&setup, 0), &setup);
    expect_safe_sites("clearing", forest(&setup, 13), &setup);
}

/* From high up a closed canopy is nearly a level plane. */
static void treetops_from_high_up(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(3001, 80);
    expect_safe_sites("wood in a field, from 80 m", forest(&setup, 0), &setup);
}

static scene *water(const trial_setup *setup, scene_cover cover, double radius_m)
{
    scene *world = tally_ground(setup, 0);
    scene_add_pond(world, (scene_pond){cover, 0, 0, radius_m});
    return world;
}

static void still_water(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(3100, 30);
    expect_no_site("still lake", water(&setup, COVER_STILL_WATER, 100), &setup);
    expect_safe_sites("still pond", water(&setup, COVER_STILL_WATER, 9), &setup);
    expect_safe_sites("still pool", water(&setup, COVER_STILL_WATER, 2), &setup);
}

static void rippling_water(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(3200, 30);
    expect_no_site("rippling lake", water(&setup, COVER_RIPPLING_WATER, 100), &setup);
    expect_safe_sites("rippling pond", water(&setup, COVER_RIPPLING_WATER, 9), &setup);
}

/* Beams 1.5 m wide along the track, half way up to the camera. Perspective shows lanes of ground 5
 * m wide between them, but the gaps above are only 2.5 m. */
static scene *beams(const trial_setup *setup, int each_side)
{
    scene *world = tally_ground(setup, 0);
    const xyz across = xyz_bearing(setup->start.yaw_deg + 90);
    for (int beam = -each_side; beam < each_side; beam++) {
        const xyz at_m = xyz_along((xyz){0}, across, 4 * beam + 2);
        scene_add_overhang(world, (scene_plot){at_m.x, at_m.y, 80, 1.5, setup->start.yaw_deg}, 12);
    }
    return world;
}

static void overhangs(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(3300, 24);
    expect_no_site("under beams", beams(&setup, 7), &setup);
    expect_safe_sites("beside two beams", beams(&setup, 1), &setup);
}

static void slopes_over_the_limit(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(3400, 30);
    expect_no_site("11 degrees", tally_ground(&setup, 11), &setup);
    expect_safe_sites("7 degrees", tally_ground(&setup, 7), &setup);
    setup.options.max_slope_deg = 5;
    expect_no_site("7 degrees, limit 5", tally_ground(&setup, 7), &setup);
    setup.options.max_slope_deg = 30;
    expect_safe_sites("20 degrees, limit 30", tally_ground(&setup, 20), &setup);
}

/* Crates 0.8 m wide and 0.5 m tall, painted much like the ground. */
static scene *crates(const trial_setup *setup, double spacing_m)
{
    scene *world = tally_ground(setup, 0);
    for (int row = -7; row <= 7; row++)
        for (int column = -7; column <= 7; column++)
            scene_add_box(world, (scene_plot){row * spacing_m, column * spacing_m, 0.8, 0.8, 0},
                          0.5);
    return world;
}

static void boxes_within_the_radius(void **state)
{
    (void)state;
    trial_setup setup = tally_setup(3500, 15);
    expect_no_site("crates 2.6 m apart", crates(&setup, 2.6), &setup);
    expect_safe_sites("crates 6 m apart", crates(&setup, 6), &setup);
    setup.options.radius_m = 4;
    expect_no_site("crates 6 m apart, radius 4 m", crates(&setup, 6), &setup);
}

static void a_hover_has_no_parallax(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(3600, 20);
    scene *world = tally_ground(&setup, 0);
    tally hover = {0};
    tally moving = {0};
    trial run = trial_open(world, &setup);
    tally_fly(&hover, &run, (trial_leg){.frames = 60, .seconds = 2});
    tally_fly(&hover, &run, (trial_leg){.frames = 45, .seconds = 1.5, .turn_deg = 90});
    tally_settle(&moving, &run, tally_video(&setup, 1.5, 4));
    tally_fly(&moving, &run, tally_video(&setup, 0.5, 4));
    trial_close(&run);
    free(world);
    tally_report(&hover, "hover");
    tally_report(&moving, "moving off");
    assert_int_equal(hover.heights + hover.sites, 0);
    tally_expect_level_ground(&moving);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(treetops),
        cmocka_unit_test(treetops_from_high_up),
        cmocka_unit_test(still_water),
        cmocka_unit_test(rippling_water),
        cmocka_unit_test(overhangs),
        cmocka_unit_test(slopes_over_the_limit),
        cmocka_unit_test(boxes_within_the_radius),
        cmocka_unit_test(a_hover_has_no_parallax),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
