/* What can be checked without a browser: CSV, sizes, ticks and saving. */
#include "cli/program.h"
#include "report/page/scale.h"
#include "report/page/table.h"

#include <float.h>
#include <math.h>

static char *contents(const char *path)
{
    char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static void csv_keeps_digits_and_defuses_formulas(void **state)
{
    (void)state;
    const table_column columns[] = {{.key = "name", .heading = "Name"},
                                    {.heading = "Shown only"},
                                    {.key = "ap", .percent = true, .interval = true},
                                    {.key = "@field"}};
    g_autoptr(table) cells = table_new(columns, G_N_ELEMENTS(columns));
    table_text(cells, "=SUM(A1),\"x\"");
    table_text(cells, "left out");
    table_interval(cells, 0.123456789, -0.5, 0.25);
    table_text(cells, "caf\xe9");
    table_text(cells, NULL);
    table_number(cells, 1);
    table_number(cells, NAN);
    table_number(cells, -3);
    assert_int_equal(table_save_csv(cells, "table.csv", NULL), ALIGHT_OK);
    g_autofree char *text = contents("table.csv");
    assert_string_equal(text, "name,ap,ap_low,ap_high,'@field\n"
                              "\"'=SUM(A1),\"\"x\"\"\",0.123456789,-0.5,0.25,caf\ufffd\n"
                              ",,,,-3\n");
}

static void nothing_is_replaced(void **state)
{
    (void)state;
    assert_true(g_file_set_contents("mine.html", "mine", -1, NULL));
    g_autoptr(page) sheet = page_new("Title", NULL);
    alight_error error;
    assert_int_equal(page_save(sheet, "mine.html", &error), ALIGHT_IO_ERROR);
    expect_text(error.message, "mine.html");
    g_autofree char *text = contents("mine.html");
    assert_string_equal(text, "mine");
    assert_int_equal(page_save(sheet, "absent/report.html", &error), ALIGHT_IO_ERROR);
}

static void many_points_make_a_small_file(void **state)
{
    (void)state;
    enum { COUNT = 500000 };
    g_autofree double *x = g_new(double, COUNT), *y = g_new(double, COUNT);
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int i = 0; i < COUNT; i++) {
        x[i] = g_rand_double(dice);
        y[i] = g_rand_double(dice);
    }
    const chart_series series[] = {{.x = x, .y = y, .count = COUNT, .mark = CHART_POINTS},
                                   {.y = y, .count = COUNT}};
    for (int i = 0; i < 2; i++) {
        g_autoptr(page) sheet = page_new("Crowd", NULL);
        page_plot(sheet, &(chart_plot){.series = &series[i], .series_count = 1});
        const char *path = i ? "line.html" : "points.html";
        assert_int_equal(page_save(sheet, path, NULL), ALIGHT_OK);
        g_autofree char *text = contents(path);
        assert_true(strlen(text) > 20000 && strlen(text) < 90000);
    }
}

static void expect_ticks(chart_axis axis, double least, double most, const char *expected)
{
    scale along = scale_begin(axis);
    scale_include(&along, (double[]){least, most}, 2);
    scale_fit(&along, 5);
    g_autoptr(GString) ticks = g_string_new(NULL);
    for (int i = 0; i < along.tick_count; i++) {
        g_string_append(ticks, i ? " " : "");
        scale_put_tick(ticks, &along, i);
    }
    assert_string_equal(ticks->str, expected);
}

static void ticks_are_round(void **state)
{
    (void)state;
    expect_ticks((chart_axis){0}, 0.03, 0.97, "0 0.2 0.4 0.6 0.8 1.0");
    expect_ticks((chart_axis){.high = 1, .percent = true}, 0.5, 0.6, "0 20 40 60 80 100");
    expect_ticks((chart_axis){0}, 1, 3, "1 2 3");
    expect_ticks((chart_axis){0}, -19, 18, "\u221220 \u221210 0 10 20");
    expect_ticks((chart_axis){0}, 1, 99000, "0 20,000 40,000 60,000 80,000 100,000");
    expect_ticks((chart_axis){.log = true}, 0.001, 10, "0.001 0.01 0.1 1 10");
    expect_ticks((chart_axis){.log = true}, 0.9, 21, "1 2 5 10 20");
    expect_ticks((chart_axis){0}, NAN, INFINITY, "0 0.2 0.4 0.6 0.8 1.0");
}

static void any_range_holds_its_data(void **state)
{
    (void)state;
    const double ends[] = {-1e99, -7, -DBL_MIN, 0, 1e-90, 1e-9, 1, 1 + DBL_EPSILON, 9.5, 1e99};
    for (int log = 0; log < 2; log++)
        for (size_t i = log ? 4 : 0; i < G_N_ELEMENTS(ends); i++)
            for (size_t j = i; j < G_N_ELEMENTS(ends); j++) {
                scale along = scale_begin((chart_axis){.log = log});
                scale_include(&along, (double[]){ends[i], ends[j]}, 2);
                scale_fit(&along, 5);
                assert_true(scale_share(&along, ends[i]) >= -1e-9);
                assert_true(scale_share(&along, ends[j]) <= 1 + 1e-9);
                assert_true(along.tick_count >= 2 && along.tick_count <= 9);
            }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(csv_keeps_digits_and_defuses_formulas),
        cmocka_unit_test(nothing_is_replaced), cmocka_unit_test(many_points_make_a_small_file),
        cmocka_unit_test(ticks_are_round), cmocka_unit_test(any_range_holds_its_data)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
