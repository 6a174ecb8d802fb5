/* What `alight scan --out` leaves on disk, also when it is stopped or the disk fills. */
#include "program.h"
#include "survey.h"

#include <math.h>
#include <poll.h>
#include <pty.h>
#include <signal.h>
#include <unistd.h>

#define ALL_RESULTS "p0.jpg p1.jpg p2.jpg p3.jpg p4.jpg p5.jpg sites.geojson"

static void expect_files(const char *folder, const char *names)
{
    g_autofree char *list = list_files(folder);
    assert_string_equal(list, names);
}

/* Returns a new reference. */
static json_t *load_features(const char *path, bool expect_complete)
{
    json_t *collection = load_json(path), *features = NULL;
    const char *type = "";
    int complete = 0;
    assert_int_equal(json_unpack(collection, "{s:s, s:O, s:b}", "type", &type, "features",
                                 &features, "complete", &complete),
                     0);
    assert_string_equal(type, "FeatureCollection");
    assert_int_equal(complete, expect_complete);
    json_decref(collection);
    return features;
}

/* The program itself reads the result back. */
static int count_frames(const char *path)
{
    g_autofree char *arguments = g_strconcat("scan --fov 70 --json ", path, NULL);
    const outcome *ran = run(arguments);
    assert_int_equal(ran->status, 0);
    return count_lines(ran->out);
}

static void sites_lie_where_their_pixels_look(void **state)
{
    (void)state;
    const outcome *ran = run("scan " PHOTOS_GPS " --out deep/gps");
    assert_int_equal(ran->status, 0);
    expect_text(ran->out, "deep/gps");
    expect_files("deep/gps", ALL_RESULTS);
    assert_int_equal(count_frames("deep/gps"), SURVEY_PHOTOS);

    json_t *features = load_features("deep/gps/sites.geojson", true);
    assert_true(json_array_size(features) >= 2);
    const double m_per_px = SURVEY_HEIGHT_M * tan(35 * G_PI / 180) / (SURVEY_WIDTH_PX / 2.0);
    for (size_t i = 0; i < json_array_size(features); i++) {
        double lon = 0, lat = 0, x = 0, y = 0, frame = 0;
        const char *type = "", *status = "";
        assert_int_equal(json_unpack(json_array_get(features, i),
                                     "{s:{s:s, s:[FF!]}, s:{s:[FF], s:F, s:s}}", "geometry", "type",
                                     &type, "coordinates", &lon, &lat, "properties", "px", &x, &y,
                                     "frame", &frame, "status", &status),
                         0);
        assert_string_equal(type, "Point");
        assert_string_equal(status, "candidate");
        const double north_m = 4 * (frame + 1) - (y - SURVEY_HEIGHT_PX / 2.0) * m_per_px;
        const double east_m = (x - SURVEY_WIDTH_PX / 2.0) * m_per_px;
        assert_true(hypot((lat - SURVEY_LAT_DEG) * SURVEY_M_PER_LAT_DEG - north_m,
                          (lon - SURVEY_LON_DEG) * SURVEY_M_PER_LON_DEG - east_m) < 1);
    }
    json_decref(features);
}

static void a_video_gives_a_video_and_few_unlocated_sites(void **state)
{
    (void)state;
    expect_text(run("scan " VIDEO_LOCAL " --out film:1")->out, "without a GPS position");
    expect_files("film:1", "clip.mp4 sites.geojson");
    json_t *features = load_features("film:1/sites.geojson", true);
    assert_true(json_array_size(features) >= 1 && json_array_size(features) <= 10);
    assert_true(json_is_null(json_object_get(json_array_get(features, 0), "geometry")));
    json_decref(features);

    json_t *lines = parse_lines(run("scan ./film:1/clip.mp4 --fov 70 --json")->out);
    assert_int_equal(json_array_size(lines), SURVEY_VIDEO_FRAMES);
    assert_true(fabs(number_at(json_array_get(lines, SURVEY_FRAMES_PER_S), "time_s") - 1) < 0.002);
    json_decref(lines);
}

static void a_second_run_keeps_the_first(void **state)
{
    (void)state;
    assert_int_equal(run("scan " PHOTOS_GPS " --out twice")->status, 0);
    g_autofree char *before = fingerprint("twice");
    const outcome *ran = run("scan " PHOTOS_LOCAL " --radius 2 --out twice --json");
    assert_int_equal(ran->status, 0);
    expect_text(ran->err, "twice/scan-2");
    json_decref(parse_lines(ran->out));
    expect_files("twice/scan-2", ALL_RESULTS);
    g_autofree char *after = fingerprint("twice");
    assert_string_equal(before, after);
}

static void the_input_folder_is_left_as_it_was(void **state)
{
    (void)state;
    g_autofree char *before = fingerprint("photos");
    assert_int_equal(symlink("photos", "alias"), 0);
    assert_int_equal(run("scan " PHOTOS_LOCAL " --out alias")->status, 0);
    assert_int_equal(run("scan photos/p1.png --fov 70 --out photos/")->status, 0);
    expect_files("photos/scan-2", ALL_RESULTS);
    expect_files("photos/scan-3", "p1.jpg sites.geojson");
    g_autofree char *after = fingerprint("photos");
    assert_string_equal(before, after);
}

static void names_that_are_taken_are_passed_over(void **state)
{
    (void)state;
    assert_int_equal(g_mkdir_with_parents("same", 0777) | g_mkdir_with_parents("other", 0777), 0);
    assert_true(g_file_set_contents("same/p0.jpg", "mine", -1, NULL));
    assert_int_equal(link("photos/p1.png", "other/p0.png"), 0);
    assert_int_equal(run("scan photos/p0.png other/p0.png --fov 70 --out same")->status, 0);
    expect_files("same", "p0-2.jpg p0-3.jpg p0.jpg sites.geojson");
    g_autofree char *mine = NULL;
    assert_true(g_file_get_contents("same/p0.jpg", &mine, NULL, NULL));
    assert_string_equal(mine, "mine");
}

static void failed_runs_leave_nothing(void **state)
{
    (void)state;
    const outcome *ran = run("scan " PHOTOS_LOCAL " --out local.csv");
    assert_int_equal(ran->status, 1);
    assert_string_equal(ran->out, "");
    expect_text(ran->err, "local.csv: cannot be written");

    assert_int_equal(run("scan gone.jpg --out unused")->status, 1);
    assert_false(g_file_test("unused/sites.geojson", G_FILE_TEST_EXISTS));
}

static void a_full_disk_leaves_no_half_file(void **state)
{
    (void)state;
    const char *const cases[][3] = {{"scan " PHOTOS_LOCAL " --out full", "full", "p0.jpg"},
                                    {"scan " VIDEO_LOCAL " --out fuller", "fuller", "clip.mp4"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *ran = finish(start(cases[i][0], (surroundings){.limit_bytes = 20000}));
        assert_int_equal(ran->status, 1);
        assert_int_equal(count_lines(ran->err), 1);
        expect_text(ran->err, cases[i][2]);
        expect_files(cases[i][1], "sites.geojson");
    }
    json_decref(load_features("full/sites.geojson", false));
}

/* Returns once a frame has been drawn. The run is far longer than any test waits, and prints more
 * than a pipe holds, so it cannot end before it is told to. */
static GSubprocess *start_long_run(const char *folder, int terminal)
{
    g_autoptr(GString) arguments = g_string_new("scan --fov 70 --json --out ");
    g_string_append(arguments, folder);
    for (int i = 0; i < 20; i++) {
        g_autofree char *name = g_strdup_printf("%s-%02d.y4m", folder, i);
        assert_int_equal(link("clip.y4m", name), 0);
        g_string_append_printf(arguments, " %s", name);
    }
    GSubprocess *child = start(arguments->str, (surroundings){.terminal = terminal});
    await_line(child);
    await_line(child);
    return child;
}

static void ctrl_c_finishes_the_files(void **state)
{
    (void)state;
    GSubprocess *child = start_long_run("stopped", 0);
    g_subprocess_send_signal(child, SIGINT);
    const outcome *ran = finish(child);
    assert_int_equal(ran->status, -SIGINT);
    const int frames = 2 + count_lines(ran->out);
    json_decref(load_features("stopped/sites.geojson", false));
    assert_int_equal(count_frames("stopped/stopped-00.mp4"), MIN(frames, SURVEY_VIDEO_FRAMES));
}

static void a_closed_pipe_finishes_the_files(void **state)
{
    (void)state;
    GSubprocess *child = start_long_run("piped", 0);
    assert_true(g_input_stream_close(g_subprocess_get_stdout_pipe(child), NULL, NULL));
    assert_int_equal(finish(child)->status, 1);
    json_decref(load_features("piped/sites.geojson", false));
    assert_true(count_frames("piped/piped-00.mp4") >= 2);
}

static void a_kill_leaves_only_partial_files(void **state)
{
    (void)state;
    GSubprocess *child = start_long_run("killed", 0);
    g_subprocess_force_exit(child);
    assert_int_equal(finish(child)->status, -SIGKILL);
    g_autofree char *list = list_files("killed");
    expect_text(list, "sites.geojson.partial");
    assert_false(g_file_test("killed/sites.geojson", G_FILE_TEST_EXISTS));
    expect_text(run("scan photos/p0.png --fov 70 --out killed")->out, "killed/scan-2");
}

static void a_long_run_shows_a_bar_and_takes_it_back(void **state)
{
    (void)state;
    int screen = -1, terminal = -1;
    assert_int_equal(openpty(&screen, &terminal, NULL, NULL, NULL), 0);
    GSubprocess *child = start_long_run("watched", terminal);
    close(terminal);
    struct pollfd bar = {.fd = screen, .events = POLLIN};
    g_autoptr(GString) shown = g_string_new(NULL);
    /* On a slow machine the first line comes before there is any share to show. */
    for (char byte = 0; !strchr(shown->str, '%');)
        if (poll(&bar, 1, 20) == 0)
            await_line(child);
        else if (read(screen, &byte, 1) == 1)
            g_string_append_c(shown, byte);
        else
            fail_msg("it ended without a bar");
    g_subprocess_send_signal(child, SIGINT);
    assert_null(strchr(finish(child)->out, '\r'));

    for (char byte = 0; read(screen, &byte, 1) == 1;)
        g_string_append_c(shown, byte);
    close(screen);
    expect_text(shown->str, "\r[");
    expect_text(shown->str, "% ");
    expect_text(shown->str, "   \ralight: Results so far");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sites_lie_where_their_pixels_look),
        cmocka_unit_test(a_video_gives_a_video_and_few_unlocated_sites),
        cmocka_unit_test(a_second_run_keeps_the_first),
        cmocka_unit_test(the_input_folder_is_left_as_it_was),
        cmocka_unit_test(names_that_are_taken_are_passed_over),
        cmocka_unit_test(failed_runs_leave_nothing),
        cmocka_unit_test(a_full_disk_leaves_no_half_file),
        cmocka_unit_test(ctrl_c_finishes_the_files),
        cmocka_unit_test(a_closed_pipe_finishes_the_files),
        cmocka_unit_test(a_long_run_shows_a_bar_and_takes_it_back),
        cmocka_unit_test(a_kill_leaves_only_partial_files),
    };
    return cmocka_run_group_tests(tests, survey_enter, scratch_leave);
}
