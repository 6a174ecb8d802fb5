/* What `alight scan` prints: JSON Lines, the table, and refusals. */
#include "program.h"
#include "survey.h"

#include <math.h>
#include <unistd.h>

static void expect_shape(json_t *json, const char *format, ...)
{
    json_error_t error;
    va_list keys;
    va_start(keys, format);
    const int result =
        json_vunpack_ex(json, &error, JSON_STRICT | JSON_VALIDATE_ONLY, format, keys);
    va_end(keys);
    if (result != 0)
        fail_msg("%s", error.text);
}

static void expect_surface(json_t *surface)
{
    expect_shape(surface, "{s:[iiii], s:F, s:F, s:s, s:o, s:o, s:s, s:o, s:b}", "box", "slope_deg",
                 "slope_sigma_deg", "slope_from", "roughness_m", "roughness_sigma_m", "verdict",
                 "why", "candidate");
    int x = 0, y = 0, width = 0, height = 0;
    json_unpack(surface, "{s:[iiii]}", "box", &x, &y, &width, &height);
    assert_true(x >= 0 && width > 0 && x + width <= SURVEY_WIDTH_PX);
    assert_true(y >= 0 && height > 0 && y + height <= SURVEY_HEIGHT_PX);
    const char *verdict = json_string_value(json_object_get(surface, "verdict"));
    assert_true(g_strv_contains((const char *[]){"safe", "unsafe", "unknown", NULL}, verdict));
    assert_int_equal(json_is_null(json_object_get(surface, "why")), g_str_equal(verdict, "safe"));
}

static void json_keeps_the_contract(void **state)
{
    (void)state;
    const outcome *ran = run("scan " PHOTOS_LOCAL " --json");
    assert_string_equal(ran->err, "");
    assert_int_equal(ran->status, 0);
    json_t *lines = parse_lines(ran->out);
    assert_int_equal(json_array_size(lines), SURVEY_PHOTOS);
    expect_text(ran->out, "{\"frame\": 0, \"source\": \"p0.png\"");
    expect_text(ran->out, "{\"frame\": 5, \"source\": \"p5.png\"");
    expect_shape(json_array_get(lines, 0),
                 "{s:i, s:s, s:o, s:n, s:n, s:n, s:s, s:[], s:[], s:[], s:[], s:[], s:n, s:s}",
                 "frame", "source", "time_s", "height_m", "height_sigma_m", "height_from",
                 "why_no_height", "surfaces", "objects", "people", "pads", "flags", "site",
                 "why_no_site");

    json_t *last = json_array_get(lines, SURVEY_PHOTOS - 1);
    expect_shape(last, "{s:n, s:n, s:[] *}", "why_no_height", "why_no_site", "objects");
    assert_true(fabs(number_at(last, "height_m") - SURVEY_HEIGHT_M) < 1);
    assert_true(number_at(last, "height_sigma_m") > 0);
    assert_string_equal(json_string_value(json_object_get(last, "height_from")), "motion");
    json_t *site = json_object_get(last, "site"), *surfaces = json_object_get(last, "surfaces");
    expect_shape(site, "{s:[ii], s:F, s:F, s:F, s:b, s:[sss], s:b, s:i, s:n, s:n, s:F, s:F, s:F}",
                 "px", "radius_m", "slope_deg", "slope_sigma_deg", "cleared", "missing", "on_pad",
                 "id", "lat", "lon", "north_m", "east_m", "position_sigma_m");
    assert_true(json_is_false(json_object_get(site, "cleared")));
    expect_text(ran->out, "\"missing\": [\"relief\", \"hazards\", \"people\"]");
    assert_true(json_array_size(surfaces) > 0);
    for (size_t i = 0; i < json_array_size(surfaces); i++)
        expect_surface(json_array_get(surfaces, i));
    json_decref(lines);
}

static void the_table_explains_itself(void **state)
{
    (void)state;
    const outcome *ran = run("scan " PHOTOS_GPS);
    assert_int_equal(ran->status, 0);
    assert_string_equal(ran->err, ""); /* no progress bar off a terminal */
    g_auto(GStrv) lines = g_strsplit(ran->out, "\n", -1);
    assert_true(g_strv_length(lines) > SURVEY_PHOTOS + 2);
    expect_text(lines[0], "height (m)");
    expect_text(lines[1], "p0.png");
    expect_text(lines[1], "parallax");
    expect_text(lines[SURVEY_PHOTOS], "candidate");
    expect_text(lines[SURVEY_PHOTOS], "45.000");
    expect_text(lines[SURVEY_PHOTOS + 2], "6 frames");
}

static void a_scan_without_sites_says_what_it_lacks(void **state)
{
    (void)state;
    const char *const log = "image,north_m,east_m,down_m\np0,4,0,0\np1,8,0,0\np2,12,0,0\n"
                            "p3,16,0,0\np4,20,0,0\np5,24,0,0\n";
    assert_true(g_file_set_contents("untilted.csv", log, -1, NULL));
    expect_text(run("scan photos --fov 70 --model none")->out, "Metres need");
    const outcome *ran = run("scan photos --fov 70 --telemetry untilted.csv --model None");
    expect_text(ran->out, "Slopes need");
    assert_null(strstr(ran->out, "Metres need"));
    assert_null(strstr(run("scan " PHOTOS_LOCAL)->out, " need "));
    expect_text(run("scan " PHOTOS_LOCAL " --max-slope 0.1")->out, "tilt is given");
}

static void the_model_runs_unless_it_is_left_out(void **state)
{
    (void)state;
    const char *const wanting = "\"hazards\", \"people\"]";
    const char *const cases[] = {"", "--model builtin", "--min-score 0.9"};
    expect_text(strrchr(g_strchomp(run("scan " PHOTOS_LOCAL " --json")->out), '\n'), wanting);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *command =
            g_strconcat("scan photos --fov 70 --telemetry local.csv --json ", cases[i], NULL);
        const outcome *ran = run(command);
        assert_int_equal(ran->status, 0);
        expect_text(ran->err, "Clearing a site needs a model that found 80 % of people");
        expect_text(ran->err, i < 2 ? "this one found 48 %.\n" : "states no such figure");
        assert_null(strstr(ran->out, "\"cleared\": true"));
        expect_text(strrchr(g_strchomp(ran->out), '\n'), wanting); /* no figure for real water */
    }
}

static void one_long_name_does_not_widen_every_row(void **state)
{
    (void)state;
    g_autofree char *name = g_strnfill(200, 'x');
    assert_int_equal(link("photos/p0.png", name), 0);
    g_autofree char *command = g_strdup_printf("scan %s photos/p1.png --fov 70 --model none", name);
    g_auto(GStrv) lines = g_strsplit(run(command)->out, "\n", -1);
    expect_text(lines[1], name);
    expect_text(lines[2], "p1.png");
    assert_true(strlen(lines[2]) < 120);
}

static void options_reach_the_scanner(void **state)
{
    (void)state;
    const char *const cases[] = {"scan " PHOTOS_LOCAL " --radius 15",
                                 "scan " PHOTOS_LOCAL " --max-slope 0.1",
                                 "scan " PHOTOS_LOCAL " --mount 0,-40,0"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_text(run(cases[i])->out, "a candidate site in 0,");
}

static void a_video_does_not_flood_the_table(void **state)
{
    (void)state;
    const outcome *ran = run("scan " VIDEO_LOCAL);
    assert_int_equal(ran->status, 0);
    expect_text(ran->out, " 0  clip.y4m 0:00.0");
    expect_text(ran->out, "44  clip.y4m 0:01.5");
    expect_text(ran->out, "45 frames");
    assert_true(count_lines(ran->out) < 10);
    assert_int_equal(count_lines(run("scan " VIDEO_LOCAL " --json")->out), SURVEY_VIDEO_FRAMES);
}

static void a_second_video_is_measured_afresh(void **state)
{
    (void)state;
    assert_int_equal(link("clip.y4m", "again.y4m"), 0);
    json_t *lines = parse_lines(run("scan clip.y4m again.y4m --fov 70 --json --model none")->out);
    assert_int_equal(json_array_size(lines), 2 * SURVEY_VIDEO_FRAMES);
    const json_t *first = json_object_get(json_array_get(lines, 0), "why_no_height");
    for (int i = SURVEY_VIDEO_FRAMES - 1; i <= SURVEY_VIDEO_FRAMES; i++) {
        const json_t *why = json_object_get(json_array_get(lines, i), "why_no_height");
        assert_int_equal(json_equal(why, first), i == SURVEY_VIDEO_FRAMES);
    }
    json_decref(lines);
}

static void bad_files_do_not_stop_good_ones(void **state)
{
    (void)state;
    g_autofree char *png = NULL;
    gsize size = 0;
    assert_true(g_file_get_contents("photos/p0.png", &png, &size, NULL));
    assert_true(g_file_set_contents("cut.png", png, (gssize)size / 2, NULL));
    assert_true(g_file_set_contents("empty.jpg", "", 0, NULL));
    assert_true(g_file_set_contents("notes.jpg", "not a picture\n", -1, NULL));

    const outcome *ran = run("scan cut.png empty.jpg photos notes.jpg gone.jpg --fov 70 --json");
    assert_int_equal(ran->status, 1);
    assert_int_equal(count_lines(ran->out), SURVEY_PHOTOS);
    assert_int_equal(count_lines(ran->err), 4);
    const char *const names[] = {"cut.png", "empty.jpg", "notes.jpg", "gone.jpg"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        expect_text(ran->err, names[i]);
}

static void names_cannot_steer_the_terminal(void **state)
{
    (void)state;
    assert_int_equal(link("photos/p0.png", "a\033[2J\n\302\233\377.png"), 0);
#define ODD_NAMES "scan 'a\033[2J\n\302\233\377.png' 'gone\033[2J\r.png' --fov 70 --out 'o\033c'"
    const char *const cases[] = {ODD_NAMES, ODD_NAMES " --json"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *ran = run(cases[i]);
        expect_text(ran->out, "[2J");
        expect_text(ran->err, "[2J");
        g_autofree char *all = g_strconcat(ran->out, ran->err, NULL);
        assert_true(g_utf8_validate(all, -1, NULL));
        for (const char *at = all; *at; at = g_utf8_next_char(at))
            assert_true(*at == '\n' || !g_unichar_iscntrl(g_utf8_get_char(at)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_keeps_the_contract),
        cmocka_unit_test(the_table_explains_itself),
        cmocka_unit_test(a_scan_without_sites_says_what_it_lacks),
        cmocka_unit_test(the_model_runs_unless_it_is_left_out),
        cmocka_unit_test(one_long_name_does_not_widen_every_row),
        cmocka_unit_test(options_reach_the_scanner),
        cmocka_unit_test(a_video_does_not_flood_the_table),
        cmocka_unit_test(a_second_video_is_measured_afresh),
        cmocka_unit_test(bad_files_do_not_stop_good_ones),
        cmocka_unit_test(names_cannot_steer_the_terminal),
    };
    return cmocka_run_group_tests(tests, survey_enter, scratch_leave);
}
