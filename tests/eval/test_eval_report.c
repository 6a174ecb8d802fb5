/* The report's files, and its page in a browser. */
#include "files.h"
#include "page/browser.h"

#include <glib/gstdio.h>

static const char arguments[] = "--truth set --predictions lines.jsonl --by kind --out out";

/* Two pictures with a box each, of which one is missed. Every name is HOSTILE_NAME. */
static int make_files(void **state)
{
    if (scratch_enter(state) ||
        run("synth pads --count 2 --size 160x120 --seed 7403 --out set")->status ||
        g_rename("set/images/000000.jpg", "set/images/" HOSTILE_NAME ".jpg"))
        return -1;
    const char *name = HOSTILE_NAME, *file = HOSTILE_NAME ".jpg";
    json_auto_t *truth = json_pack(
        "{s[{si ss ss si}{si ss ss si}] s[{si ss}] s[{si si s[iiii] si}{si si s[iiii] si}]}",
        "images", "id", 1, "file_name", file, "kind", name, "height_m", 10, "id", 2, "file_name",
        "000001.jpg", "kind", "plain", "height_m", 20, "categories", "id", 1, "name", name,
        "annotations", "image_id", 1, "category_id", 1, "bbox", 10, 10, 40, 40, "slope_deg", 5,
        "image_id", 2, "category_id", 1, "bbox", 60, 50, 40, 40, "slope_deg", 20);
    json_auto_t *first = json_pack("{ss si s[{ss s[iiii] sf}]}", "source", file, "height_m", 12,
                                   "objects", "class", name, "box", 100, 70, 30, 30, "score", 0.9);
    json_auto_t *second =
        json_pack("{ss si s[{ss s[iiii] sf si}]}", "source", "000001.jpg", "height_m", 19,
                  "objects", "class", name, "box", 60, 50, 40, 40, "score", 0.8, "slope_deg", 27);
    FILE *lines = fopen("lines.jsonl", "w");
    if (!lines)
        return -1;
    const int failed =
        json_dumpf(first, lines, 0) || fputc('\n', lines) == EOF || json_dumpf(second, lines, 0);
    return fclose(lines) | failed | json_dump_file(truth, "set/annotations.json", 0);
}

static void a_full_disk_leaves_nothing(void **state)
{
    (void)state;
    g_autofree char *command = g_strconcat("eval ", arguments, NULL);
    const outcome *result = finish(start(command, (surroundings){.limit_bytes = 12000}));
    assert_int_equal(result->status, 1);
    expect_text(result->err, "cannot be written");
    assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
}

static void the_files_hold_the_figures(void **state)
{
    (void)state;
    json_t *printed = scores("%s", arguments);
    json_auto_t *saved = load_json("out/scores.json");
    assert_true(json_equal(printed, saved));
    g_autofree char *files = list_files("out"), *boxes = NULL, *heights = NULL;
    assert_string_equal(files,
                        "boxes.csv coco.csv curves.csv height-each.csv height.csv report.html "
                        "scores.json slope-each.csv slope.csv");
    assert_true(g_file_get_contents("out/boxes.csv", &boxes, NULL, NULL));
    expect_text(boxes, "by,value,objects,precision,precision_low,precision_high,recall,");
    expect_text(boxes, "all,,2,0.5,");
    expect_text(boxes, "class,\"'=1+1");
    assert_true(g_file_get_contents("out/height-each.csv", &heights, NULL, NULL));
    expect_text(heights, "000001.jpg,20,19,");
    json_t *again = scores("--truth set --predictions out/slope-each.csv");
    expect_figure(again, "slope/mae_deg", 7);
    expect_figure(again, "slope/unanswered", 1);
}

static void the_page_shows_them_and_keeps_names_as_text(void **state)
{
    (void)state;
    browser *tab = browser_open("out/report.html");
    browser_expect_text(tab, ".finding", "finds 50 % of the objects");
    browser_expect_text(tab, ".headline", "1.50");
    browser_expect_text(tab, "table", HOSTILE_NAME);
    browser_expect_text(tab, "figure.photo figcaption", HOSTILE_NAME ".jpg");
    browser_expect_text(tab, "figure.photo", "Given as 27.0 degrees; truly 20.0");
    assert_int_equal(browser_count(tab, "figure.photo"), 5);
    assert_int_equal(browser_count(tab, "figure.plot"), 6);
    assert_int_equal(browser_count(tab, "figure.bars"), 3);
    browser_close(tab);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_leaves_nothing), cmocka_unit_test(the_files_hold_the_figures),
        cmocka_unit_test(the_page_shows_them_and_keeps_names_as_text)};
    return cmocka_run_group_tests(tests, make_files, scratch_leave);
}
