/* Bad input is refused with one line, and leaves the scanner as it was. */
#include "tally.h"
#include <limits.h>
#include <stdio.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define FIELD(type, name) #name, offsetof(type, name)

typedef struct {
    const char *name;
    size_t offset;
    double value;
} bad_value;

static const bad_value BAD_OPTIONS[] = {
    {FIELD(alight_options, max_slope_deg), NAN},   {FIELD(alight_options, max_slope_deg), -1},
    {FIELD(alight_options, max_slope_deg), 91},    {FIELD(alight_options, radius_m), NAN},
    {FIELD(alight_options, radius_m), 0},          {FIELD(alight_options, radius_m), INFINITY},
    {FIELD(alight_options, max_roughness_m), NAN}, {FIELD(alight_options, max_roughness_m), -0.1},
    {FIELD(alight_options, max_obstacle_m), NAN},  {FIELD(alight_options, max_obstacle_m), -0.1},
    {FIELD(alight_options, pad_size_m), 0},        {FIELD(alight_options, search_lifetime_s), NAN},
    {FIELD(alight_options, map_lifetime_s), NAN},  {FIELD(alight_options, map_lifetime_s), -1},
};

static const bad_value BAD_DOUBLES[] = {
    {FIELD(alight_frame, camera.fx_px), NAN},
    {FIELD(alight_frame, camera.fx_px), 0},
    {FIELD(alight_frame, camera.fx_px), 1e300},
    {FIELD(alight_frame, camera.fy_px), -457},
    {FIELD(alight_frame, camera.fy_px), INFINITY},
    {FIELD(alight_frame, camera.cx_px), NAN},
    {FIELD(alight_frame, camera.cy_px), 1e12},
    {FIELD(alight_frame, camera.distortion[0]), NAN},
    {FIELD(alight_frame, camera.distortion[7]), INFINITY},
    {FIELD(alight_frame, pose.time_s), INFINITY},
    {FIELD(alight_frame, pose.time_s), 0.5}, /* before the last frame */
    {FIELD(alight_frame, pose.north_m), INFINITY},
    {FIELD(alight_frame, pose.east_m), -INFINITY},
    {FIELD(alight_frame, pose.east_m), 1e300},
    {FIELD(alight_frame, pose.down_m), INFINITY},
    {FIELD(alight_frame, pose.roll_deg), INFINITY},
    {FIELD(alight_frame, pose.pitch_deg), -INFINITY},
    {FIELD(alight_frame, pose.yaw_deg), INFINITY},
    {FIELD(alight_frame, pose.mount_pitch_deg), INFINITY},
    {FIELD(alight_frame, pose.horizontal_sigma_m), -1},
    {FIELD(alight_frame, pose.vertical_sigma_m), -1},
    {FIELD(alight_frame, pose.tilt_sigma_deg), -1},
    {FIELD(alight_frame, pose.yaw_sigma_deg), -1},
};

static const bad_value BAD_INTS[] = {
    {FIELD(alight_frame, camera.width_px), 0},
    {FIELD(alight_frame, camera.width_px), ALIGHT_MAX_SIDE_PX + 1},
    {FIELD(alight_frame, camera.height_px), INT_MIN},
    {FIELD(alight_frame, camera.height_px), INT_MAX},
    {FIELD(alight_frame, camera.lens_model), 7},
    {FIELD(alight_frame, image.width_px), -640},
    {FIELD(alight_frame, image.width_px), INT_MAX},
    {FIELD(alight_frame, image.height_px), 0},
    {FIELD(alight_frame, image.height_px), ALIGHT_MIN_SIDE_PX - 1},
    {FIELD(alight_frame, image.height_px), 360}, /* not the camera's whole picture */
    {FIELD(alight_frame, image.format), 7},
    {FIELD(alight_frame, image.format), ALIGHT_RGB8}, /* the stride is too short for it */
};

static bool is_one_line(const alight_error *error)
{
    return strlen(error->message) > 10 && !strchr(error->message, '\n');
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT(BAD_OPTIONS); i++) {
        const bad_value *bad = &BAD_OPTIONS[i];
        alight_options options = alight_options_defaults();
        memcpy((char *)&options + bad->offset, &bad->value, sizeof bad->value);
        alight_error error = {0};
        alight_scanner *scanner = (alight_scanner *)&error;
        if (alight_scanner_create(&options, &scanner, &error) != ALIGHT_BAD_INPUT)
            fail_msg("%s = %g was accepted", bad->name, bad->value);
        assert_null(scanner);
        assert_true(is_one_line(&error));
        assert_int_equal(alight_scanner_create(&options, &scanner, NULL), ALIGHT_BAD_INPUT);
    }
    alight_scanner_destroy(NULL);
    printf("bad options: %zu refused\n", COUNT(BAD_OPTIONS));
}

static void expect_refused(const trial *run, const alight_frame *frame, const char *what)
{
    alight_error error = {0};
    alight_result result = {.height_m = 1, .surface_count = 1, .has_site = true};
    if (alight_scanner_scan(run->scanner, frame, &result, &error) != ALIGHT_BAD_INPUT)
        fail_msg("a bad %s was accepted", what);
    assert_true(is_one_line(&error));
    assert_true(isnan(result.height_m) && result.surface_count == 0 && !result.has_site);
    assert_int_equal(alight_scanner_scan(run->scanner, frame, &result, NULL), ALIGHT_BAD_INPUT);
}

static void offer_bad_frames(const trial *run)
{
    alight_frame good = run->frame;
    good.pose.time_s += 1000; /* the scanner must not remember the time of a refused frame */
    for (size_t i = 0; i < COUNT(BAD_DOUBLES); i++) {
        alight_frame frame = good;
        memcpy((char *)&frame + BAD_DOUBLES[i].offset, &BAD_DOUBLES[i].value, sizeof(double));
        expect_refused(run, &frame, BAD_DOUBLES[i].name);
    }
    for (size_t i = 0; i < COUNT(BAD_INTS); i++) {
        alight_frame frame = good;
        const int value = (int)BAD_INTS[i].value;
        memcpy((char *)&frame + BAD_INTS[i].offset, &value, sizeof value);
        expect_refused(run, &frame, BAD_INTS[i].name);
    }
    alight_frame frame = good;
    frame.image.stride_bytes = (size_t)frame.image.width_px - 1;
    expect_refused(run, &frame, "stride");
    frame = good;
    frame.image.pixels = NULL;
    expect_refused(run, &frame, "pixel pointer");
}

static void refused_frames_change_nothing(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(6000, 30);
    scene *world = tally_ground(&setup, 2);
    const trial_leg photo = tally_photos(&setup, 1, 8);
    tally sum = {0};
    trial quiet = trial_open(world, &setup);
    trial pestered = trial_open(world, &setup);
    tally_settle(&sum, &quiet, photo);
    tally_settle(&sum, &pestered, photo);
    for (int frame = 0; frame < 3; frame++) {
        offer_bad_frames(&pestered);
        tally_settle(&sum, &quiet, photo);
        tally_fly(&sum, &pestered, photo);
        assert_true(quiet.result.has_site && pestered.result.has_site);
        assert_true(quiet.result.height_m == pestered.result.height_m);
        assert_true(quiet.result.height_sigma_m == pestered.result.height_sigma_m);
        assert_true(quiet.result.site.place.north_m == pestered.result.site.place.north_m);
        assert_true(quiet.result.site.slope_deg == pestered.result.site.slope_deg);
    }
    trial_close(&quiet);
    trial_close(&pestered);
    free(world);
    tally_report(&sum, "between refused frames");
}

/* NAN in a pose means unknown, and is no error. */
static void a_gap_in_the_telemetry_is_bridged(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(6100, 20);
    scene *world = tally_ground(&setup, 2);
    tally sum = {0};
    trial run = trial_open(world, &setup);
    tally_settle(&sum, &run, tally_video(&setup, 1.5, 4));
    trial_telemetry *link = &run.setup.telemetry;
    link->no_horizontal = link->no_vertical = link->no_tilt = link->no_yaw = true;
    tally_settle(&sum, &run, tally_video(&setup, 0.5, 4));
    *link = setup.telemetry;
    tally_fly(&sum, &run, tally_video(&setup, 0.5, 4));
    trial_close(&run);
    free(world);
    tally_report(&sum, "after a gap in the telemetry");
    tally_expect_level_ground(&sum);
}

static void a_change_of_camera_starts_afresh(void **state)
{
    (void)state;
    const trial_setup setup = tally_setup(6200, 30);
    scene *world = tally_ground(&setup, 2);
    tally sum = {0};
    trial run = trial_open(world, &setup);
    tally_settle(&sum, &run, tally_photos(&setup, 3, 8));
    assert_true(run.result.has_site);
    const alight_camera cameras[] = {optics_pinhole(ALIGHT_MIN_SIDE_PX, ALIGHT_MIN_SIDE_PX, 70),
                                     optics_pinhole(800, 600, 80)};
    for (size_t i = 0; i < COUNT(cameras); i++) {
        run.setup.camera = run.setup.lens = cameras[i];
        render_destroy(run.painter);
        run.painter = render_create(&cameras[i], 1);
        tally_settle(&sum, &run, tally_photos(&setup, 1, 8));
        assert_int_equal(run.result.why_no_site, ALIGHT_WHY_NO_PARALLAX);
        tally_settle(&sum, &run, tally_photos(&setup, 1, 8));
    }
    tally_fly(&sum, &run, tally_photos(&setup, 2, 8));
    trial_close(&run);
    free(world);
    tally_report(&sum, "after a change of camera");
    tally_expect_level_ground(&sum);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(refused_frames_change_nothing),
        cmocka_unit_test(a_gap_in_the_telemetry_is_bridged),
        cmocka_unit_test(a_change_of_camera_starts_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
