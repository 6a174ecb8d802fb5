/* What `alight land` refuses before it opens anything. */
#include "cli/program.h"

#define BOTH "land --link /dev/absent --video absent.mp4 --fov 70 "

static void wrong_usage_gets_one_line(G_GNUC_UNUSED void **state)
{
    const char *const cases[][2] = {
        {"land", "--link URL and --video"},
        {"land --link /dev/absent --video absent.mp4", "--camera FILE or --fov"},
        {"land --link pigeon:1 --video absent.mp4 --fov 70", "not a link"},
        {"land --link rtsp://me:secret@127.0.0.1/a --video absent.mp4 --fov 70", "--link"},
        {BOTH "rtsp://me:secret@127.0.0.1/a", "no option"},
        {BOTH "--vidoe=rtsp://me:secret@127.0.0.1/a", "--vidoe"},
        {"land --camera rtsp://me:secret@127.0.0.1/a", "--camera"},
        {BOTH "--target site", "--guide"},
        {BOTH "--target flag", "--guide"},
        {BOTH "--take-off", "--guide"},
        {BOTH "--guide --target roof", "pad, flag, site"},
        {BOTH "--guide --target site --mount 0,45,0", "mount"},
        {BOTH "--range", "--pad-size"},
        {BOTH "--model none", "--model none"},
        {BOTH "--check-time 5", "--check"},
        {BOTH "--check --check-time 0", "--check-time"},
        {BOTH "--offset 10cm", "--offset"},
        {BOTH "--offset 10,0,0", "forward"},
        {BOTH "--system 0", "--system"},
        {BOTH "--latency 120", "--latency"},
        {BOTH "--battery-reserve 25", "--battery-reserve"},
        {BOTH "--max-slope 400", "--max-slope"},
        {BOTH "--out ''", "--out"},
        {BOTH "--replay a.jsonl", "--replay"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *ran = run(cases[i][0]);
        expect_text(ran->err, cases[i][1]);
        assert_null(strstr(ran->err, "secret"));
        assert_int_equal(count_lines(ran->err), 1);
        assert_string_equal(ran->out, "");
        assert_int_equal(ran->status, 2);
    }
}

static void a_missing_port_fails_and_leaves_no_log(G_GNUC_UNUSED void **state)
{
    const outcome *ran = run(BOTH "--threads 1");
    expect_text(ran->err, "/dev/absent");
    assert_int_equal(ran->status, 1);
    assert_false(g_file_test("alight-flights", G_FILE_TEST_EXISTS));
}

static void the_manual_has_every_option(G_GNUC_UNUSED void **state)
{
    assert_true(options_in_manual("land --help", ALIGHT_DOCS "/land.md") >= 40);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(wrong_usage_gets_one_line),
                                       cmocka_unit_test(a_missing_port_fails_and_leaves_no_log),
                                       cmocka_unit_test(the_manual_has_every_option)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
