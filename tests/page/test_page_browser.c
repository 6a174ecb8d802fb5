/* Pages as a browser shows them. With ALIGHT_KEEP_PAGE=PATH, the page of every chart is kept. */
#include "cli/program.h"
#include "page/browser.h"
#include "report/page/chart.h"
#include "report/page/photo.h"
#include "report/page/table.h"

#include <math.h>

static void add_words(page *sheet, const char *name)
{
    page_finding(sheet, name, "misses %s above 25 m.", name);
    const page_headline figures[] = {{name, 72.64, 1, "%", "71.2 to 74.0"},
                                     {"Pictures", 43200, 0, NULL, NULL},
                                     {"Error", NAN, 2, name, name}};
    page_headlines(sheet, figures, G_N_ELEMENTS(figures));
    page_section(sheet, "%s", name);
    page_text(sheet, "%s", name);
    const table_column columns[] = {{.heading = name},
                                    {.heading = "AP, %", .decimals = 1, .percent = true},
                                    {.heading = "Bias", .decimals = 2},
                                    {.key = "hidden"}};
    g_autoptr(table) cells = table_new(columns, G_N_ELEMENTS(columns));
    for (int row = 0; row < 3; row++) {
        table_text(cells, name);
        table_interval(cells, row == 2 ? NAN : 0.5, row == 2 ? NAN : 0.25, 0.75);
        table_number(cells, row ? -1.5 : -0.001);
        table_number(cells, 7);
    }
    page_table(sheet, name, cells);
}

static void add_plots(page *sheet, const char *name)
{
    enum { COUNT = 20000 };
    g_autofree double *x = g_new(double, COUNT), *y = g_new(double, COUNT);
    g_autofree double *loss = g_new(double, COUNT);
    g_autoptr(GRand) dice = g_rand_new_with_seed(2);
    for (int i = 0; i < COUNT; i++) {
        x[i] = g_rand_double_range(dice, 100, 400);
        y[i] = x[i] * (1 + 0.03 * sqrt(-2 * log(1 - g_rand_double(dice))) * cos(i));
        loss[i] = 9 / sqrt(i + 1) * g_rand_double_range(dice, 0.8, 1.2);
    }
    x[0] = 100;
    y[0] = 400;
    const double recall[] = {0, 0.4, 0.7, 0.9, 1}, precision[] = {1, 0.9, NAN, 0.5, 0.1};
    const double low[] = {0, 0.3, 0.6, 0.7, 0.9}, high[] = {0.1, 0.5, 0.8, 1, 1};
    const chart_series crowd = {.x = x, .y = y, .count = COUNT, .mark = CHART_POINTS};
    const chart_series few = {name, low, precision, 5, .mark = CHART_POINTS};
    const chart_series curves[] = {{name, recall, precision, 5, .mark = CHART_STEPS},
                                   {"band", recall, recall, 5, .low = low, .high = high},
                                   {"gap", recall, precision, 5, .dashed = true}};
    const chart_axis share = {name, 0, 1, .percent = true};
    page_begin_grid(sheet, 2);
    page_plot(
        sheet,
        &(chart_plot){
            name, name, {.label = "True, m"}, {.label = name}, &crowd, 1, .guide = CHART_IDENTITY});
    page_plot(sheet, &(chart_plot){"Map", .series = &few, .series_count = 1,
                                   .ring_radii = (double[]){0.5, 1}, .ring_count = 2});
    page_plot(sheet, &(chart_plot){"Curves", NULL, share, share, curves, .series_count = 3});
    page_plot(sheet, &(chart_plot){"Loss",
                                   NULL,
                                   {.label = "Step"},
                                   {"Loss", .log = true},
                                   &(chart_series){.y = loss, .count = COUNT},
                                   .series_count = 1});
    const char *const groups[] = {"urban", name, "rural"};
    const chart_series bars[] = {{name, .y = recall + 1, .low = low + 1, .high = high + 1},
                                 {"other", .y = precision}};
    page_bars(sheet, &(chart_bars){name, NULL, groups, 3, bars, 2, share, 1});
    page_plot(sheet, &(chart_plot){"Nothing", .guide = CHART_ZERO});
    page_end(sheet);
}

static void add_multiples(page *sheet, const char *name, int columns)
{
    enum { ROWS = 10, COLUMNS = 6, WIDTH_PX = 800, HEIGHT_PX = 600 };
    double metres[ROWS], values[ROWS * COLUMNS];
    for (int i = 0; i < ROWS; i++)
        metres[i] = 5 + 5 * i;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        values[i] = i == 1 ? NAN : 1 - i / (ROWS * COLUMNS - 1.0);
    page_begin_grid(sheet, columns);
    page_heat_map(sheet, &(chart_heat_map){name,
                                           NULL,
                                           "Radius, m",
                                           name,
                                           metres,
                                           metres,
                                           COLUMNS,
                                           ROWS,
                                           values,
                                           {name, 0, 1, .percent = true},
                                           0});
    const chart_series lobe = {name, (double[]){0, 90, 180, 270}, (double[]){0.2, 1, 0.2, 0.2},
                               .count = 4};
    page_polar(
        sheet,
        &(chart_polar){
            name, NULL, &lobe, 1, {name, 0, 1, .percent = true}, {"front", name, "back", "left"}});
    g_autofree uint8_t *pixels = g_malloc(WIDTH_PX * HEIGHT_PX);
    for (int i = 0; i < WIDTH_PX * HEIGHT_PX; i++)
        pixels[i] = i % WIDTH_PX / 40 == 15 && i / WIDTH_PX / 40 == 3 ? 250 : 90;
    const photo_box boxes[] = {{{600, 120, 40, 40}, PHOTO_MISS, name},
                               {{570, 150, 25, 30}, PHOTO_FALSE, "0.31"},
                               {{50, 400, 90, 90}, PHOTO_HIT, "0.92"},
                               {{NAN, 0, 9, 9}, PHOTO_TRUTH, NULL}};
    photo shown = {name,
                   name,
                   {pixels, WIDTH_PX, HEIGHT_PX, WIDTH_PX, ALIGHT_GREY8},
                   .boxes = boxes,
                   .box_count = 4};
    page_photo(sheet, &shown);
    shown.focus = boxes[0].box;
    page_photo(sheet, &shown);
    page_end(sheet);
}

static void write_every_chart(const char *path, const char *name)
{
    g_autoptr(page) sheet = page_new(name, name);
    add_words(sheet, name);
    page_section(sheet, "Plots");
    add_plots(sheet, name);
    page_section(sheet, "Small multiples");
    page_subsection(sheet, "%s", name);
    add_multiples(sheet, name, 4);
    add_multiples(sheet, name, 3);
    page_begin_fold(sheet, "%s", name);
    add_multiples(sheet, name, 2);
    assert_int_equal(page_save(sheet, path, NULL), ALIGHT_OK);
}

static void expect_script(browser *tab, const char *expression, const char *expected)
{
    g_autofree char *text = browser_text(tab, expression);
    assert_string_equal(text, expected);
}

/* Whether a mark is drawn where the first plot's own tick figures say that x, y is. */
#define MARKED_AT                                                                                  \
    "((x, y) => { const plot = document.querySelector('.plot');"                                   \
    " const tick = (axis, value) => [...plot.querySelectorAll(`.ticks-${axis} text`)]"             \
    "   .find(e => e.textContent == value).getAttribute(axis);"                                    \
    " return String([...plot.querySelectorAll('.points')].some(marks => [-1, 0, 1].some(dx =>"     \
    "   [-1, 0, 1].some(dy => marks.isPointInStroke({x: +tick('x', x) + dx,"                       \
    "                                                y: +tick('y', y) + dy}))))); })"

static void charts_show_their_data(void **state)
{
    (void)state;
    const char *path = g_getenv("ALIGHT_KEEP_PAGE") ? g_getenv("ALIGHT_KEEP_PAGE") : "charts.html";
    write_every_chart(path, "People");
    browser *tab = browser_open(path);
    assert_int_equal(browser_count(tab, "nav a"), 3);
    assert_int_equal(browser_count(tab, "details figure"), 4);
    browser_expect_text(tab, ".headline b", "43,200");
    expect_script(tab, "document.querySelector('tbody').innerText",
                  "People\t50.0 (25.0\u201375.0)\t0.00\nPeople\t50.0 (25.0\u201375.0)\t\u22121.50\n"
                  "People\t\u2013\t\u22121.50");
    expect_script(tab, MARKED_AT "(300, 300)", "true");
    expect_script(tab, MARKED_AT "(100, 400)", "true"); /* one outlier among 20,000 */
    expect_script(tab, MARKED_AT "(400, 100)", "false");
    expect_script(tab,
                  "(cells => [cells[0], cells[1], cells[59]].map(e => e.getAttribute('fill') + ' '"
                  " + e.nextSibling.textContent) + ' ' + (cells[0].getBBox().y > "
                  "cells[6].getBBox().y))(document.querySelectorAll('.cells rect'))",
                  "#fde725 100,#e9ecf0 \u2013,#440154 0 true");
    expect_script(tab,
                  "(bars => (bars[0].getBBox().width / bars[1].getBBox().width).toFixed(2))"
                  "(document.querySelectorAll('.bar'))",
                  "0.40");
    expect_script(
        tab, /* the lobe reaches the rim at 90 degrees, which is to the right */
        "((lobe, rim) => String(Math.round(lobe.x + lobe.width - rim.x - rim.width)))"
        "(...['.line', '.axis'].map(e => document.querySelector('.polar ' + e).getBBox()))",
        "0");
    expect_script(
        tab, /* in the whole picture and the enlarged one, the box is on the bright patch */
        "Promise.all([...document.querySelectorAll('.photo')].slice(0, 2).map(async e => {"
        " const shown = e.querySelector('image'), all = shown.getBBox();"
        " const box = e.querySelector('rect.miss').getBBox();"
        " const image = Object.assign(new Image(), {src: shown.href.baseVal});"
        " await image.decode();"
        " const pen = new OffscreenCanvas(500, 500).getContext('2d');"
        " pen.drawImage(image, 0, 0, all.width, all.height);"
        " return [-3, 3, box.width - 3, box.width + 3].map(d =>"
        "   +(pen.getImageData(box.x + d, box.y + d, 1, 1).data[0] > 170)).join('');"
        "})).then(String)",
        "0110,0110");
    browser_close(tab);
}

static void names_stay_text(void **state)
{
    (void)state;
    g_autofree char *long_word = g_strnfill(300, 'W');
    g_autofree char *name =
        g_strconcat(HOSTILE_NAME "</title></svg>\xff\x1b\u202e\u202c", long_word, NULL);
    write_every_chart("names.html", name);
    browser *tab = browser_open("names.html");
    const char *const places[] = {"head title",
                                  "h1",
                                  "nav a",
                                  "h2",
                                  "h3",
                                  "main > p",
                                  ".finding b",
                                  ".headline",
                                  "caption",
                                  "th",
                                  "td",
                                  "summary",
                                  "figcaption",
                                  ".legend",
                                  ".plot text",
                                  ".bars title",
                                  ".heat-map text",
                                  ".polar text",
                                  ".photo text",
                                  "figure .note"};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        browser_expect_text(tab, places[i], HOSTILE_NAME "</title></svg>\ufffd???WWW");
    browser_close(tab);
}

static void the_harness_finds_faults(void **state)
{
    (void)state;
    assert_true(g_file_set_contents(
        "faulty.html",
        "<!DOCTYPE html><img src=absent.png onerror=''><div style='width:900px'>wide</div>"
        "<svg><path d='Mnan 1'/><image href='data:image/jpeg;base64,AAAA'/></svg>",
        -1, NULL));
    g_autofree char *faults = browser_faults("faulty.html");
    const char *const expected[] = {"element: img", "handler: onerror", "request: file:",
                                    "width: 9",     "<path> attribute", "picture: "};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        expect_text(faults, expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(charts_show_their_data),
                                       cmocka_unit_test(names_stay_text),
                                       cmocka_unit_test(the_harness_finds_faults)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
