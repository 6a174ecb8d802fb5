/* Survey photos that overlap by half, with turns between them and yaw tags that cannot be trusted.
 */
#include "tally.h"
#include <stdio.h>

typedef struct {
    double turn_deg;    /* before the third photo and again before the fifth */
    double yaw_lie_deg; /* from the photo lie_from on */
    int lie_from;
    bool no_yaw;
} survey;

static void expect_survey(const char *title, int first_case, survey plan)
{
    enum { FLIGHTS = 4, PHOTOS = 6 };
    const double height_m = 40;
    tally sum = {0};
    for (int flight = 0; flight < FLIGHTS; flight++) {
        trial_setup setup = tally_setup(first_case + flight, height_m);
        setup.telemetry.no_yaw = plan.no_yaw;
        const double step_m = 0.5 * height_m * setup.lens.height_px / setup.lens.fy_px;
        scene *world = tally_ground(&setup, flight);
        trial run = trial_open(world, &setup);
        for (int photo = 0; photo < PHOTOS; photo++) {
            trial_leg leg = {.frames = 1, .seconds = 3};
            leg.move_m = xyz_along((xyz){0}, xyz_bearing(run.course.yaw_deg), step_m);
            leg.turn_deg = photo == 2 || photo == 4 ? plan.turn_deg : 0;
            if (fabs(leg.turn_deg) == 180) /* on to the next strip */
                leg.move_m = xyz_along((xyz){0}, xyz_bearing(run.course.yaw_deg + 90),
                                       step_m * setup.lens.width_px / setup.lens.height_px);
            leg.move_m.z = scene_ground_down_m(world, leg.move_m.x, leg.move_m.y);
            run.setup.telemetry.yaw_lie_deg = photo >= plan.lie_from ? plan.yaw_lie_deg : 0;
            (photo ? tally_fly : tally_settle)(&sum, &run, leg);
        }
        trial_close(&run);
        free(world);
    }
    printf("%s: sites miss their true place by median %.2f, worst %.2f m; %.0f %% within 3 sigma\n",
           title, figures_quantile(&sum.site_miss_m, 0.5), figures_quantile(&sum.site_miss_m, 1),
           figures_percent_within(&sum.site_miss_sigmas, 3));
    tally_report(&sum, title);
    tally_expect_level_ground(&sum);
    assert_true(figures_quantile(&sum.site_miss_m, 1) <= 1.5);
    assert_true(figures_percent_within(&sum.site_miss_sigmas, 3) >= 90);
}

static void a_straight_strip(void **state)
{
    (void)state;
    expect_survey("50 % overlap", 2000, (survey){0});
}

static void turns_of_90_degrees(void **state)
{
    (void)state;
    expect_survey("90 degree turns", 2100, (survey){.turn_deg = 90});
}

static void turns_of_180_degrees(void **state)
{
    (void)state;
    expect_survey("180 degree turns", 2200, (survey){.turn_deg = 180});
}

static void turns_without_a_yaw_tag(void **state)
{
    (void)state;
    expect_survey("turns, no yaw", 2300, (survey){.turn_deg = -125, .no_yaw = true});
}

static void a_yaw_tag_that_is_always_reversed(void **state)
{
    (void)state;
    expect_survey("yaw always reversed", 2400, (survey){.yaw_lie_deg = 180});
}

static void a_yaw_tag_that_reverses_in_flight(void **state)
{
    (void)state;
    expect_survey("yaw reversed from the fourth photo", 2500,
                  (survey){.turn_deg = 90, .yaw_lie_deg = 180, .lie_from = 3});
}

static void the_first_photo_says_that_it_has_no_parallax(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(2600, 40);
    scene *world = tally_ground(&setup, 0);
    tally sum = {0};
    trial run = trial_open(world, &setup);
    tally_fly(&sum, &run, tally_photos(&setup, 1, 10));
    trial_close(&run);
    free(world);
    tally_report(&sum, "first photo");
    assert_int_equal(sum.why_no_height, ALIGHT_WHY_NO_PARALLAX);
    assert_int_equal(sum.why_no_site, ALIGHT_WHY_NO_PARALLAX);
}

/* Unrelated pictures must not be matched by chance, and the next overlapping pair must work. */
static void a_gap_in_the_photos_gives_no_answer_and_does_no_harm(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(2700, 40);
    scene *world = tally_ground(&setup, 0);
    tally apart = {0};
    tally after = {0};
    trial run = trial_open(world, &setup);
    tally_settle(&apart, &run, tally_photos(&setup, 3, 15));
    tally_fly(&apart, &run, tally_photos(&setup, 4, 90));
    tally_fly(&after, &run, tally_photos(&setup, 3, 15));
    trial_close(&run);
    free(world);
    tally_report(&apart, "no overlap");
    tally_report(&after, "after the gap");
    assert_int_equal(apart.heights + apart.sites, 0);
    tally_expect_level_ground(&after);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_strip),
        cmocka_unit_test(turns_of_90_degrees),
        cmocka_unit_test(turns_of_180_degrees),
        cmocka_unit_test(turns_without_a_yaw_tag),
        cmocka_unit_test(a_yaw_tag_that_is_always_reversed),
        cmocka_unit_test(a_yaw_tag_that_reverses_in_flight),
        cmocka_unit_test(the_first_photo_says_that_it_has_no_parallax),
        cmocka_unit_test(a_gap_in_the_photos_gives_no_answer_and_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
