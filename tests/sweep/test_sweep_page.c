/* The report of a sweep, in a browser. */
#include "cli/program.h"
#include "page/browser.h"
#include "sweep/guesser.h"

static void the_page_has_every_view_and_keeps_names_as_text(G_GNUC_UNUSED void **state)
{
    guesser_save(HOSTILE_NAME ".onnx", 96, (alight_box){43.5, 35.5, 9, 26});
    guesser_save("corner.onnx", 96, (alight_box){4, 4, 9, 26});
    g_autofree char *hostile = g_shell_quote(HOSTILE_NAME ".onnx");
    g_autofree char *line = g_strconcat(
        "sweep --model corner.onnx ", hostile,
        " --layout yolo26 --names person --preset paper --character hiker --pose standing,prone "
        "--sun 10,60 --height 2,4,12 --radius 4,25 --bearing 0:270:90 --size 96x96 --out out "
        "--require 'ap50>=0.1,model=corner'",
        NULL);
    assert_int_equal(run(line)->status, 1);

    g_autofree char *csv = NULL;
    assert_true(g_file_get_contents("out/figures.csv", &csv, NULL, NULL));
    expect_text(csv, "onerror");
    assert_false(strstr(csv, "\n=") || strstr(csv, "\n\"="));

    browser *tab = browser_open("out/report.html");
    browser_expect_text(tab, ".finding", "corner finds no one.");
    browser_expect_text(tab, ".finding", HOSTILE_NAME " finds ");
    browser_expect_text(tab, "table", "FAILED");
    /* Of each model: all frames, 2 poses, 2 lights, and each pose in each light. */
    assert_int_equal(browser_count(tab, "figure.heat-map"), 2 * 9);
    browser_expect_text(tab, "figure.heat-map", HOSTILE_NAME ": prone, sun 10°");
    browser_expect_text(tab, "figure.heat-map", "Mean of the cells: 0.0 %");
    browser_expect_text(tab, "figure.bars", "The four regions");
    assert_int_equal(browser_count(tab, "figure.polar"), 2 + 2 * 2);
    browser_expect_text(tab, "figure.polar", "Inside nadir");
    assert_int_equal(browser_count(tab, "figure.plot"), 1 + 4 + 2);
    assert_int_equal(browser_count(tab, "figure.photo"), 2 * (6 + 3));
    browser_expect_text(tab, "figure.photo", "hiker, prone, sun ");
    browser_close(tab);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_has_every_view_and_keeps_names_as_text)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
