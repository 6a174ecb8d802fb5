/* The report, in a browser and as CSV. */
#include "page/browser.h"
#include "toy.h"

static void the_report_shows_the_curves_and_keeps_names_as_text(void **state)
{
    (void)state;
    toy_write(HOSTILE_NAME, (toy_plan){.count = 12, .classes = {HOSTILE_NAME}});
    g_autofree char *data = g_shell_quote(HOSTILE_NAME), *curves = NULL;
    expect_run(0,
               "train --arch ssd7 --size 64 --data %s --out run --batch 4 --epochs 3 --epoch-steps "
               "2 --threads 1",
               data);
    assert_true(g_file_get_contents("run/curves.csv", &curves, NULL, NULL));
    expect_text(curves, "step,epoch,seconds,rate,loss,map50_95");
    assert_int_equal(count_lines(curves), 4);

    browser *tab = browser_open("run/report.html");
    browser_expect_text(tab, "figure.plot", "Training loss");
    browser_expect_text(tab, "figure.plot", "mAP50-95");
    browser_expect_text(tab, "table", "model-int8.onnx");
    browser_expect_text(tab, "table", HOSTILE_NAME);
    browser_expect_text(tab, "p", "Classes: " HOSTILE_NAME);
    browser_close(tab);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_report_shows_the_curves_and_keeps_names_as_text)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
