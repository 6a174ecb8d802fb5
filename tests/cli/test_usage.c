/* Help, and what wrong usage gets: status 2 and one line that names the mistake. */
#include "program.h"

static void wrong_usage_gets_one_line(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"", "no command"},
        {"photos", "not a command"},
        {"scan", "no input"},
        {"scan a --colour", "--colour"},
        {"scan a --fov", "--fov"},
        {"scan a --fov wide", "--fov"},
        {"scan a --fov nan", "--fov"},
        {"scan a --fov 0", "--fov"},
        {"scan a --fov 1", "--fov"},
        {"scan a --fov 170", "--fov"},
        {"scan a --fov 180", "--fov"},
        {"scan a --fov 70 --camera c.yaml", "--camera and --fov"},
        {"scan a --radius -1", "--radius"},
        {"scan a --radius 1,5", "--radius"},
        {"scan a --radius=", "--radius"},
        {"scan a --max-slope 400", "--max-slope"},
        {"scan a --max-slope inf", "--max-slope"},
        {"scan a --max-roughness -1", "--max-roughness"},
        {"scan a --max-obstacle -1", "--max-obstacle"},
        {"scan a --map-lifetime -1", "--map-lifetime"},
        {"scan a --search-lifetime 0", "--search-lifetime"},
        {"scan a --pad-size 0", "--pad-size"},
        {"scan a --pad-size 75cm", "--pad-size"},
        {"scan a --mount sideways", "--mount"},
        {"scan a --mount 1,2", "--mount"},
        {"scan a --mount 1,2,nan", "--mount"},
        {"scan a --mount 0,400,0", "--mount"},
        {"scan a --threads 0", "--threads"},
        {"scan a --threads many", "--threads"},
        {"scan a --out ''", "--out"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *ran = run(cases[i][0]);
        expect_text(ran->err, cases[i][1]);
        assert_int_equal(count_lines(ran->err), 1);
        assert_string_equal(ran->out, "");
        assert_int_equal(ran->status, 2);
    }
}

/* The input is missing, so status 1 shows that the options themselves were accepted. */
static void usual_spellings_are_accepted(void **state)
{
    (void)state;
    const char *const cases[] = {"scan a --mount Forward", "scan --mount=down a",
                                 "scan a --mount '-5, 30, 180'", "scan --radius=2e0 -- -a"};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_int_equal(run(cases[i])->status, 1);
}

static void help_and_version_go_to_standard_output(void **state)
{
    (void)state;
    const char *const cases[][2] = {{"--help", "scan"},
                                    {"scan -h", "Examples:"},
                                    {"--version", "alight " ALIGHT_VERSION "\n"},
                                    {"scan --version", "alight " ALIGHT_VERSION "\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const outcome *ran = run(cases[i][0]);
        expect_text(ran->out, cases[i][1]);
        assert_string_equal(ran->err, "");
        assert_int_equal(ran->status, 0);
    }
}

static void the_manual_has_every_option(void **state)
{
    (void)state;
    assert_true(options_in_manual("scan --help", ALIGHT_DOCS "/scan.md") >= 14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_usage_gets_one_line),
        cmocka_unit_test(usual_spellings_are_accepted),
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(the_manual_has_every_option),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
