#include "input/telemetry.h"
#include "make_photo.h"

static const outcome *scan_with(const char *log, const char *input)
{
    source_options options = with_fov();
    options.telemetry_path = write_text("log.csv", log);
    return SCAN(options, input);
}

TEST(a_log_as_people_save_it_gives_the_clean_result)
{
    const char *logs[] = {
        "image,north_m,east_m,down_m,roll_deg,pitch_deg,yaw_deg\na.jpg,1.5,2,-30.25,4,5,6\n",
        "\uFEFFsep=;\r\nImage;North (m);East (m);Down (m);Roll [deg];Pitch [deg];Yaw [deg];\r\n"
        "A.JPG;1,5;2;\u221230,25;4;5;6;\r\n;;;;;;;\r\n",
        "Flight 7, \"north field\n\n# image, north_m, east_m, alt_m, roll_deg, pitch_deg, yaw_deg\n"
        "# armed\n C:\\photos\\a.jpg , +1.5 , 2e0 , 30.25 , 4 , 5 , 6",
        "note\tyaw_deg\tpitch_deg\troll_deg\tdown_m\teast_m\tnorth_m\timage\r"
        "\"two\rlines, \"\"quoted\"\"\"\t6\t5\t4\t\"-30.25\"\t2\t1.5\t\"a\"\r"};
    write_jpeg("a.jpg",
               (photo){.has_gps = true, .lat_deg = 5, .note_pitch_deg = -60, .note_yaw_deg = 9});
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        const outcome *result = scan_with(logs[i], "a.jpg");
        if (result->count != 1)
            fail_msg("%s", result->refusals[0].message);
        const alight_pose *pose = &result->frames[0].pose;
        const double values[] = {pose->north_m,        pose->east_m,    pose->down_m,
                                 pose->roll_deg,       pose->pitch_deg, pose->yaw_deg,
                                 pose->mount_pitch_deg};
        const double expected[] = {1.5, 2, -30.25, 4, 5, 6, 0};
        for (size_t k = 0; k < G_N_ELEMENTS(values); k++)
            assert_near(values[k], expected[k], 0);
        assert_true(isnan(result->frames[0].lat_deg));
    }
}

TEST(rows_give_order_position_and_deviations)
{
    write_jpeg("a.jpg", (photo){0});
    write_jpeg("b.jpg", (photo){0});
    write_jpeg("c.jpg", (photo){0});
    const outcome *result = scan_with("image,time_s,lat,lon,alt_m,vertical_sigma_m,yaw_deg\n"
                                      "a.jpg,9,45.001,7,21,0.2,30\nb.jpg,3,45,7,20,,\n"
                                      "c.jpg,12,0,0,22,,\nunused.jpg,13,45,7,,,\n",
                                      ".");
    const seen_frame *frames = result->frames;
    assert_int_equal(result->count, 3);
    assert_string_equal(frames[0].name, "b.jpg");
    assert_true(isnan(frames[0].pose.yaw_deg));
    assert_near(frames[1].pose.north_m, 111.13, 0.01);
    assert_near(frames[1].lat_deg, 45.001, 1e-8);
    assert_near(frames[1].pose.vertical_sigma_m, 0.2, 0);
    assert_near(frames[1].pose.yaw_deg, 30, 0);
    assert_true(isnan(frames[1].pose.roll_deg) && isnan(frames[2].pose.north_m));
    assert_near(frames[2].pose.down_m, -22, 0);
}

TEST(time_is_interpolated_but_never_extended)
{
    telemetry_log log;
    write_text("log.csv", "time_s,lat,lon,alt_m,yaw_deg\n0,1,179.9,10,350\n0.5,,,12,\n"
                          "1,2,-179.9,11,20\n11,3,5,30,90\n");
    assert_int_equal(telemetry_read("log.csv", &log, NULL), ALIGHT_OK);
    const reading at = reading_at(log.series, 0.75);
    assert_near(at.of[RELATIVE_ALT_M], 11.5, 1e-9);
    assert_near(at.of[LAT_DEG], 1.75, 1e-9);
    assert_near(at.of[LON_DEG], -179.95, 1e-9);
    assert_near(at.of[YAW_DEG], 12.5, 1e-9);
    assert_true(at.of[HORIZONTAL_SIGMA_M] > reading_at(log.series, 0).of[HORIZONTAL_SIGMA_M]);
    assert_near(reading_at(log.series, 11.0005).of[RELATIVE_ALT_M], 30, 0);
    const double unknown_s[] = {-0.1, 1.1, 6, 10.9, 11.1};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown_s); i++)
        assert_true(isnan(reading_at(log.series, unknown_s[i]).of[RELATIVE_ALT_M]));
    telemetry_clear(&log);
}

TEST(photos_are_found_in_a_log_by_their_times)
{
    write_jpeg("a.jpg", (photo){.time = "2024:05:01 00:00:00"});
    write_jpeg("b.jpg", (photo){.time = "2024:05:01 00:00:01"});
    assert_near(scan_with("time_s,alt_m\n0,10\n2,20\n", ".")->frames[1].pose.down_m, -15, 1e-9);
    assert_near(
        scan_with("time_s,alt_m\n1714521600,10\n1714521602,30\n", ".")->frames[1].pose.down_m, -20,
        1e-9);
    const outcome *fast = scan_with("time_s,north_m,east_m,down_m\n0,0,0,0\n1,20,0,0\n", ".");
    assert_near(fast->frames[1].pose.horizontal_sigma_m, 6, 0.1); /* 20 m/s, and whole seconds */
    assert_refusal(scan_with("time_s,alt_m\n0,10\n0.5,20\n", "."), "./b.jpg",
                   "no position at time_s 1,");
    assert_refusal(scan_with("time_s,alt_m\n0,10\n", write_jpeg("c.jpg", (photo){0})), "c.jpg",
                   "no capture time");
}

TEST(a_photo_without_its_own_row_is_refused)
{
    write_jpeg("a.jpg", (photo){0});
    write_jpeg("b.jpg", (photo){0});
    const outcome *result = scan_with("image,alt_m\nb.jpg,1\n", ".");
    assert_refusal(result, "./a.jpg", "no row");
    assert_int_equal(result->count, 1);

    assert_int_equal(g_mkdir_with_parents("other", 0700), 0);
    source_options options = with_fov();
    options.telemetry_path = "log.csv";
    assert_refusal(SCAN(options, "b.jpg", write_jpeg("other/b.jpg", (photo){0})), "other/b.jpg",
                   "same name");
}

TEST(bad_logs_stop_the_scan)
{
    const char *cases[][2] = {{"", "empty"},
                              {"0,1\n1,2\n", "no header"},
                              {"time_s,alt_m\n\n", "no rows"},
                              {"time_s,yaw_deg\n0,1\n", "no position"},
                              {"time_s,alt_ft\n0,1\n", "alt_m, in metres"},
                              {"time_s,alt_m,roll,pitch\n0,1,2,3\n", "roll_deg, in degrees"},
                              {"time_s,lat,alt_m\n0,1,2\n", "lat and lon"},
                              {"time_s,alt_m,alt_m\n0,1,2\n", "two alt_m"},
                              {"time_s,alt_m\n0,1\n\n1,NaN\n", "line 4: alt_m is \"NaN\""},
                              {"time_s,alt_m\n0,inf\n", "line 2: alt_m"},
                              {"time_s,alt_m\n0,1e30\n", "line 2: alt_m"},
                              {"time_s,alt_m\n0,12 ft\n", "line 2: alt_m"},
                              {"time_s,alt_m\n0,\"12\n", "line 2: alt_m"},
                              {"time_s,lat,lon,alt_m\n0,149,-20,1\n", "line 2: lat"},
                              {"time_s,alt_m,tilt_sigma_deg\n0,1,-1\n", "line 2: tilt_sigma_deg"},
                              {"time_s,alt_m\n0.5,\"1,234\"\n", "thousands"},
                              {"time_s,alt_m\n0,12,5\n", "line 2 has 3 cells"},
                              {"time_s,lat,lon,alt_m\n0,1,2,3\n1,1", "line 3 has 2 cells"},
                              {"time_s,alt_m\n,1\n", "line 2 has no image or time_s"},
                              {"time_s,alt_m\n1,1\n0,1\n", "line 3: time_s goes back"},
                              {"image,alt_m\na.jpg,1\nA.jpg,2\n", "line 3 is a second row"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *result = scan_with(cases[i][0], "a.jpg");
        assert_false(result->opened);
        assert_refusal(result, "log.csv", cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(a_log_as_people_save_it_gives_the_clean_result),
                                       SCRATCH_TEST(rows_give_order_position_and_deviations),
                                       SCRATCH_TEST(time_is_interpolated_but_never_extended),
                                       SCRATCH_TEST(photos_are_found_in_a_log_by_their_times),
                                       SCRATCH_TEST(a_photo_without_its_own_row_is_refused),
                                       SCRATCH_TEST(bad_logs_stop_the_scan)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
