#include "make_video.h"

/* A video of 1.1 s beside two subtitles one second apart. */
static const outcome *scan_cues(source_options options, const char *first, const char *second)
{
    g_autofree char *text = g_strdup_printf("1\r\n00:00:00,000 --> 00:00:01,000\r\n%s\r\n\r\n"
                                            "2\r\n00:00:01,000 --> 00:00:02,000\r\n%s",
                                            first, second);
    write_text("Flight.1.Srt", text);
    return SCAN(options, write_video("FLIGHT.1.MP4", (clip){.frames = 11}));
}

TEST(every_layout_gives_position_and_height)
{
    const char *layouts[][2] = {
        {"[latitude: 10.0000] [longitude: 20.0000] [rel_alt: 30.0 abs_alt: 500.0] ",
         "[latitude: 10.0002] [longitude: 20.0000] [rel_alt: 32.0 abs_alt: 509.0] "},
        {"[latitude : 10.0000] [longtitude : 20.0000] [altitude: 30.0] ",
         "[latitude : 10.0002] [longtitude : 20.0000] [altitude: 32.0] "},
        {"HOME(21.0,11.0)\nGPS(20.0000,10.0000,16) BAROMETER:30.0\n",
         "HOME(21.0,11.0)\nGPS(20.0000,10.0002,16) BAROMETER:32.0\n"},
        {"GPS(10.0000,20.0000,0.0M) BAROMETER:30.0M\n",
         "GPS(10.0002,20.0000,0.0M) BAROMETER:32.0M\n"},
        {"GPS (20.0000, 10.0000, 17), D 5.0m, H.S 1.0m/s, H 30.00m\n",
         "GPS (20.0000, 10.0002, 17), D 5.0m, H.S 1.0m/s, H 104.987ft\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
        const outcome *result = scan_cues(with_fov(), layouts[i][0], layouts[i][1]);
        const seen_frame *middle = &result->frames[5];
        assert_int_equal(result->refusal_count, 0);
        assert_near(middle->lat_deg, 10.0001, 1e-8);
        assert_near(middle->lon_deg, 20, 1e-8);
        assert_near(middle->pose.north_m, 11.06, 0.01);
        assert_near(middle->pose.down_m, -31, 1e-3);
        assert_near(middle->pose.horizontal_sigma_m, 3.3, 0.1); /* steps of 11 m */
        assert_true(isnan(middle->pose.pitch_deg));
    }
}

TEST(the_order_of_coordinates_is_not_guessed)
{
    const char *cue = "GPS(10.0,120.0,16) BAROMETER:3.0\n";
    assert_near(scan_cues(with_fov(), cue, cue)->frames[0].lon_deg, 120, 1e-8);
    cue = "GPS(10.0,20.0) BAROMETER:3.0\n";
    const outcome *result = scan_cues(with_fov(), cue, cue);
    assert_refusal(result, "./Flight.1.Srt", "could be the latitude");
    assert_int_equal(result->count, 11);
    assert_true(isnan(result->frames[0].pose.north_m));
    assert_near(result->frames[0].pose.down_m, -3, 0);
}

TEST(a_gimbal_does_not_spin_when_its_angles_flip)
{
    const outcome *result = scan_cues(with_fov(), "H 9m, G.PRY (-89.0°, 0.0°, 90.0°)\n",
                                      "H 9m [gb_yaw: -90.0 gb_pitch: -89.0 gb_roll: 180.0]\n");
    assert_axes(&result->frames[5].pose, (vec3){0, 0, 1}, (vec3){0, 1, 0});
}

TEST(the_mount_stands_in_for_a_gimbal_that_is_not_logged)
{
    source_options options = with_fov();
    options.has_mount = true;
    options.mount.pitch_deg = 45;
    assert_axes(&scan_cues(options, "H 9m\n", "H 9m\n")->frames[5].pose, (vec3){1, 0, 1},
                (vec3){1, 0, -1});
}

TEST(a_number_that_was_cut_is_not_used)
{
    const outcome *result = scan_cues(with_fov(), "BAROMETER:120.5\n", "BAROMETER:12");
    assert_near(result->frames[0].pose.down_m, -120.5, 0);
    assert_true(isnan(result->frames[10].pose.down_m));
    result = scan_cues(with_fov(), "BAROMETER:", "BAROMETER:12\n"); /* not the next cue's number */
    assert_true(isnan(result->frames[0].pose.down_m));
}

TEST(repeated_measurements_are_smoothed_over)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 9; i++)
        g_string_append_printf(text, "%d\n00:00:00,%d00 --> 00:00:00,%d00\n[rel_alt: %d.0]\n\n",
                               i + 1, i, i + 1, i - i % 2);
    write_text("a.srt", text->str);
    const outcome *result = SCAN(with_fov(), write_video("a.mp4", (clip){.frames = 9}));
    for (int i = 0; i < 9; i++)
        assert_near(result->frames[i].pose.down_m, -i, 1e-6);
}

TEST(a_zoom_ends_the_measurement)
{
    const outcome *result =
        scan_cues(with_fov(), "[focal_len : 240] H 9m\n", "[focal_len : 480] H 9m\n");
    assert_refusal(result, "FLIGHT.1.MP4", "zooms at 1.0 s");
    assert_int_equal(result->count, 10);
}

TEST(bad_subtitles_are_reported_and_the_video_is_still_read)
{
    const char *cases[][2] = {{"", "empty"},
                              {"words\n", "no subtitles"},
                              {"1\nsoon --> later\nH 9m\n", "line 2"},
                              {"1\n00:10:00,000 --> 00:10:01,000\nH 9m\n", "outside the video"}};
    write_video("a.mp4", (clip){.frames = 2});
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("a.srt", cases[i][0]);
        const outcome *result = SCAN(with_fov(), "a.mp4");
        assert_refusal(result, "./a.srt", cases[i][1]);
        assert_int_equal(result->count, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_layout_gives_position_and_height),
        SCRATCH_TEST(the_order_of_coordinates_is_not_guessed),
        SCRATCH_TEST(a_gimbal_does_not_spin_when_its_angles_flip),
        SCRATCH_TEST(the_mount_stands_in_for_a_gimbal_that_is_not_logged),
        SCRATCH_TEST(a_number_that_was_cut_is_not_used),
        SCRATCH_TEST(repeated_measurements_are_smoothed_over),
        SCRATCH_TEST(a_zoom_ends_the_measurement),
        SCRATCH_TEST(bad_subtitles_are_reported_and_the_video_is_still_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
