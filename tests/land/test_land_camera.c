/* A flight's camera: exposure times, and files played as live. */
#include "input/exposure.h"
#include "input/live_camera.h"
#include "input/make_video.h"

static const double no_offset_m[3];

TEST(a_links_jitter_and_a_cameras_drift_are_taken_out)
{
    g_autoptr(GRand) jitter = g_rand_new_with_seed(3);
    const double drifts[] = {-2e-4, 2e-4};
    for (size_t i = 0; i < G_N_ELEMENTS(drifts); i++) {
        exposure_clock clock = {0};
        for (int frame = 0; frame < 30 * 3600; frame++) {
            const double exposed_s = 500.0 + frame / 30.0;
            const double delay_s = 0.1 + g_rand_double_range(jitter, 0.0, 0.08);
            const double time_s =
                exposure_time(&clock, frame / 30.0 * (1 + drifts[i]), NAN, exposed_s + delay_s);
            if (frame > 90)
                assert_near(time_s, exposed_s + 0.1, 0.012);
        }
    }
}

TEST(pictures_from_a_queue_are_as_old_as_they_are)
{
    exposure_clock clock = {0};
    exposure_time(&clock, 0.0, NAN, 100.0);
    assert_near(exposure_time(&clock, 0.1, NAN, 102.0), 100.1, 0.003);
}

TEST(a_drivers_stamp_counts_only_on_the_steady_clock)
{
    assert_near(exposure_time(&(exposure_clock){0}, 0.0, 99.96, 100.0), 99.96, 0.0);
    assert_near(exposure_time(&(exposure_clock){0}, 0.0, 1.8e9, 100.0), 100.0, 0.0);
    assert_near(exposure_time(&(exposure_clock){0}, 0.0, 0.0, 100.0), 100.0, 0.0);
}

TEST(a_file_plays_at_its_own_pace_and_only_its_newest_frame_is_kept)
{
    const source_options options = with_fov();
    const char *path = write_video("clip.mp4", (clip){.frames = 6});
    live_camera *camera = NULL;
    const double began_s = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
    assert_int_equal(live_camera_open(path, &options, no_offset_m, &camera, NULL), ALIGHT_OK);
    while (!live_camera_look(camera).has_ended)
        g_usleep(20000);
    assert_int_equal(live_camera_look(camera).frames, 6);

    alight_frame frame;
    assert_true(live_camera_take(camera, 0.0, &frame));
    assert_true(frame.pose.time_s >= began_s + 5.0 / VIDEO_RATE);
    assert_true(frame.pose.time_s <= live_camera_now_s(camera));
    assert_near(frame.camera.fx_px, VIDEO_WIDTH_PX / 2.0, 1e-6);
    assert_near(frame.image.pixels[20 * frame.image.stride_bytes + 20], quarter_levels[0] + 2 * 5,
                1);
    assert_false(live_camera_take(camera, 0.0, &frame));
    assert_true(live_camera_close(camera));
}

TEST(an_absent_camera_is_waited_for)
{
    const source_options options = with_fov();
    live_camera *camera = NULL;
    assert_int_equal(live_camera_open("/dev/video-absent", &options, no_offset_m, &camera, NULL),
                     ALIGHT_OK);
    live_camera_state seen = {0};
    for (; !*seen.fault.message; g_usleep(20000)) {
        seen = live_camera_look(camera);
        assert_false(seen.has_ended);
    }
    assert_contains(seen.fault.message, "/dev/video-absent: ");
    assert_true(live_camera_close(camera));
}

TEST(what_can_never_be_a_camera_is_refused)
{
    const source_options options = with_fov();
    const char *const cases[][2] = {{".", "folder"},
                                    {"absent.mp4", "cannot be read"},
                                    {write_text("notes.txt", "words"), "not a picture or a video"},
                                    {"none://me:secret@camera/a", "none://camera/a: "}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        live_camera *camera = NULL;
        alight_error error;
        assert_int_equal(live_camera_open(cases[i][0], &options, no_offset_m, &camera, &error),
                         ALIGHT_BAD_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_links_jitter_and_a_cameras_drift_are_taken_out),
        cmocka_unit_test(pictures_from_a_queue_are_as_old_as_they_are),
        cmocka_unit_test(a_drivers_stamp_counts_only_on_the_steady_clock),
        SCRATCH_TEST(a_file_plays_at_its_own_pace_and_only_its_newest_frame_is_kept),
        cmocka_unit_test(an_absent_camera_is_waited_for),
        SCRATCH_TEST(what_can_never_be_a_camera_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
