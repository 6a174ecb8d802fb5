#include "make_video.h"

#include <stdio.h>
#include <string.h>

/* Each frame's brightness says which it is, so its time can be checked. */
static void assert_frames_keep_their_times(const outcome *result)
{
    for (int i = 0; i < result->count; i++) {
        const seen_frame *frame = &result->frames[i];
        assert_near(frame->levels[0], quarter_levels[0] + 2 * VIDEO_RATE * frame->pose.time_s, 1.5);
        assert_near(frame->levels[3], quarter_levels[3], 2);
        assert_int_equal(frame->given.starts_flight, i == 0);
    }
}

TEST(every_container_gives_every_frame_at_its_time)
{
    const char *paths[] = {"a.mp4", "a.MOV", "a.mkv", "a.avi", "a.ts", "10-bit.mkv"};
    source_options options = with_fov();
    options.want_colour = true;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        options.threads = 1 + (int)i % 3;
        const outcome *result =
            SCAN(options, write_video(paths[i], (clip){25, .ten_bit = *paths[i] == '1'}));
        assert_int_equal(result->refusal_count, 0);
        assert_int_equal(result->count, 25);
        assert_frames_keep_their_times(result);
        const seen_frame *last = &result->frames[24];
        assert_true(last->given.is_video);
        assert_near(last->pose.time_s, 2.4, 1e-3);
        assert_near(last->given.frames_per_s, VIDEO_RATE, 1e-9);
        assert_near(last->progress, 1.0, 0.1);
        assert_near(last->camera.fx_px, VIDEO_WIDTH_PX / 2.0, 1e-9);
        assert_near(last->colour[0] - last->colour[2], 18, 3);
    }
}

TEST(a_video_is_turned_as_a_player_turns_it)
{
    const int first_quarter_goes_to[] = {0, 1, 3, 2};
    source_options options = with_fov();
    options.want_colour = true;
    for (int turns = 1; turns < 4; turns++) {
        const seen_frame frame =
            only_frame(options, write_video("a.mp4", (clip){1, .clockwise_deg = 90 * turns}));
        assert_near(frame.levels[first_quarter_goes_to[turns]], quarter_levels[0], 2);
        assert_int_equal(frame.camera.width_px, turns == 2 ? VIDEO_WIDTH_PX : VIDEO_HEIGHT_PX);
        assert_int_equal(frame.given.colour.width_px, frame.camera.width_px);
    }
}

TEST(pixels_need_not_be_square)
{
    const struct {
        const char *path;
        clip spec;
        double fy_over_fx;
    } cases[] = {{"a.mp4", {.frames = 1}, 1},
                 {"a.mp4", {1, .wide_pixels = true}, 4.0 / 3},
                 {"a.mkv", {1, .ten_bit = true, .wide_pixels = true}, 4.0 / 3},
                 {"a.mp4", {1, .clockwise_deg = 90, .wide_pixels = true}, 3.0 / 4}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const alight_camera camera =
            only_frame(with_fov(), write_video(cases[i].path, cases[i].spec)).camera;
        assert_near(camera.fx_px, camera.width_px / 2.0, 1e-9);
        assert_near(camera.fy_px / camera.fx_px, cases[i].fy_over_fx, 1e-3);
    }
}

TEST(a_cut_video_gives_its_good_frames_and_then_says_so)
{
    const char *paths[] = {"a.mp4", "a.mkv", "a.avi"};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        const outcome *result =
            SCAN(with_fov(), cut_short(write_video(paths[i], (clip){.frames = 60}), 0.7));
        assert_refusal(result, paths[i], "cut short");
        assert_near(result->count, 35, 20);
        assert_frames_keep_their_times(result);
    }
}

TEST(frames_that_build_on_damage_are_left_out)
{
    g_autofree char *file = NULL;
    size_t size = 0;
    assert_true(
        g_file_get_contents(write_video("a.mp4", (clip){.frames = 60}), &file, &size, NULL));
    size_t at = 0;
    for (int key_frames = 0; key_frames < 3; at++) /* MPEG-4's start code for a group of pictures */
        key_frames += memcmp(file + at, "\0\0\1\xB3", 4) == 0;
    memset(file + at + 30, 0, 100);
    assert_true(g_file_set_contents("a.mp4", file, (gssize)size, NULL));
    source_options options = with_fov();
    for (options.threads = 1; options.threads <= 3; options.threads += 2) {
        const outcome *result = SCAN(options, "a.mp4");
        assert_refusal(result, "a.mp4", "damaged");
        assert_near(result->count, 60 - VIDEO_KEY_INTERVAL, 2);
        assert_frames_keep_their_times(result);
    }
}

TEST(what_is_no_timed_video_is_refused)
{
    write_video("a.ts", (clip){.frames = 3});
    const char *cases[][2] = {
        {write_text("empty.mp4", ""), "empty"},
        {cut_short(write_video("stub.mp4", (clip){.frames = 3}), 0.02), "cut short"},
        {write_text("list.m3u8",
                    "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\na.ts\n#EXT-X-ENDLIST\n"),
         "not a picture or a video"},
        {write_text("list.mp4", "ffconcat version 1.0\nfile a.ts\n"), "not a picture or a video"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *result = SCAN(with_fov(), cases[i][0], "a.ts");
        assert_refusal(result, cases[i][0], cases[i][1]);
        assert_int_equal(result->count, 3);
    }
    assert_refusal(SCAN(plain_options(), "a.ts"), "a.ts", "no focal length");
}

TEST(a_file_name_is_never_an_address)
{
    assert_int_equal(rename(write_video("a.mp4", (clip){.frames = 2}), "concat:12:30.mp4"), 0);
    const outcome *result = SCAN(with_fov(), "concat:12:30.mp4", "concat:12:30.mp4");
    assert_int_equal(result->count, 4);
    assert_true(result->frames[2].given.starts_flight);
}

TEST(telemetry_follows_the_videos_clock)
{
    write_video("a.mp4", (clip){.frames = 20});
    write_text("a.srt", "1\n00:00:00,000 --> 00:00:01,000\nBAROMETER:99.0\n");
    source_options options = with_fov();
    options.telemetry_path = write_text("log.csv", "time_s,alt_m\n0.5,20\n1.5,10\n");
    const seen_frame *frames = SCAN(options, "a.mp4")->frames;
    assert_true(isnan(frames[0].pose.down_m) && isnan(frames[16].pose.down_m));
    assert_near(frames[8].pose.down_m, -17, 1e-6);
    assert_refusal(SCAN(options, "a.mp4", write_video("b.mp4", (clip){.frames = 2})), "b.mp4",
                   "another input");
    write_text("log.csv", "time_s,alt_m\n100,20\n101,10\n");
    assert_refusal(SCAN(options, "a.mp4"), "a.mp4", "from time_s 100 to 101");
    write_text("log.csv", "image,alt_m\na.jpg,20\n");
    assert_refusal(SCAN(options, "a.mp4"), "a.mp4", "no time_s column");
}

TEST(a_log_that_misses_most_of_the_video_is_reported)
{
    write_video("a.mp4", (clip){.frames = 20});
    source_options options = with_fov();
    options.telemetry_path = write_text("log.csv", "time_s,alt_m\n0,20\n1.2,10\n");
    assert_int_equal(SCAN(options, "a.mp4")->refusal_count, 0);
    const char *cases[][2] = {{"time_s,alt_m\n0,20\n0.5,10\n", "14 of its 20 frames"},
                              {"time_s,alt_m\n0,20\n1000,15\n2000,10\n", "19 of its 20 frames"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_text("log.csv", cases[i][0]);
        const outcome *result = SCAN(options, "a.mp4");
        assert_refusal(result, "a.mp4", cases[i][1]);
        assert_int_equal(result->count, 20);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_container_gives_every_frame_at_its_time),
        SCRATCH_TEST(a_video_is_turned_as_a_player_turns_it),
        SCRATCH_TEST(pixels_need_not_be_square),
        SCRATCH_TEST(a_cut_video_gives_its_good_frames_and_then_says_so),
        SCRATCH_TEST(frames_that_build_on_damage_are_left_out),
        SCRATCH_TEST(what_is_no_timed_video_is_refused),
        SCRATCH_TEST(a_file_name_is_never_an_address),
        SCRATCH_TEST(telemetry_follows_the_videos_clock),
        SCRATCH_TEST(a_log_that_misses_most_of_the_video_is_reported)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
