/* Whole landings with the built-in model, and their report in a browser. */
#include "cli/program.h"
#include "core/checks.h"
#include "page/browser.h"

/* Someone walks by in one, and the other is plain. They were picked from trials that land, to guard
 * the loop; how many land is measured on other seeds. */
static int fly_two(void **state)
{
    return scratch_enter(state) ? -1
                                : run("fly --seed 2000 --first 8 --trials 2 --out out")->status;
}

static void it_lands_on_the_pad_and_stops_for_a_passer_by(G_GNUC_UNUSED void **state)
{
    json_t *figures = load_json("out/trials.json");
    assert_near(number_at(figures, "landable"), 2, 0);
    assert_near(number_at(figures, "landed"), 2, 0);
    assert_true(number_at(figures, "miss_p95_m") <= 0.12);
    assert_near(number_at(figures, "walk_ins"), 1, 0);
    assert_true(number_at(figures, "sink_max_m") <= 0.5);
    json_decref(figures);
}

static void the_page_has_tracks_touchdowns_and_reasons(G_GNUC_UNUSED void **state)
{
    browser *tab = browser_open("out/report.html");
    browser_expect_text(tab, ".finding", "2 of 2 trials had a place to land");
    assert_int_equal(browser_count(tab, "figure.plot"), 6);
    browser_expect_text(tab, "figure.plot", "From the pad's centre");
    browser_expect_text(tab, "table", "With nowhere to land");
    browser_expect_text(tab, "table", "passer");
    browser_close(tab);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_lands_on_the_pad_and_stops_for_a_passer_by),
        cmocka_unit_test(the_page_has_tracks_touchdowns_and_reasons)};
    return cmocka_run_group_tests(tests, fly_two, scratch_leave);
}
