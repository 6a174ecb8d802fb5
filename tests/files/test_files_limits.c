/* Past each limit of docs/files.md comes a refusal that names it, in little memory and time. */
#include "cli/program.h"
#include "dataset/fixtures.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum { MEMORY_MB = 400 };

#define PHOTO "'" ALIGHT_KEPT "/coco/images/000000.jpg'"
#define SCAN "scan --model none " PHOTO " "
#define TELEMETRY SCAN "--fov 60 --telemetry "
#define NAMES "detect " PHOTO " --names "
#define CONVERT "convert --to csv --size 99x99 --out out "
#define EVAL "eval --truth '" ALIGHT_KEPT "/coco' --predictions "
#define REPLAY "land --replay "
#define LOG_HEADER                                                                                 \
    "{\"format\":\"alight-flight\",\"version\":1,\"options\":{},\"limits\":{},\"out\":[\"state\"]" \
    "}\n"

/* The command ends with the first part of the file's path. */
static void expect_refusal(const char *command, const char *file, const char *cause)
{
    g_autofree char *line =
        g_strdup_printf("%s%.*s --threads 1", command, (int)strcspn(file, "/"), file);
    const outcome *ran = finish(start(line, (surroundings){.memory_mb = MEMORY_MB}));
    if (ran->status <= 0 || count_lines(ran->err) != 1 || !strstr(ran->err, file) ||
        !strstr(ran->err, cause))
        fail_msg("%s: status %d, and no \"%s\" in:\n%s", line, ran->status, cause, ran->err);
    assert_false(g_file_test("out", G_FILE_TEST_EXISTS));
    assert_int_equal(g_remove(file), 0);
}

/* They are sparse, and take no room. */
static void files_that_are_too_large(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *command, *file, *start;
        int limit_mb;
    } cases[] = {{"scan --model none --fov 60 ", "a.jpg", "\xFF\xD8\xFF", 1000},
                 {TELEMETRY, "t.csv", "time_s", 200},
                 {SCAN "--camera ", "c.yaml", "K:", 16},
                 {NAMES, "n.txt", "a", 4},
                 {"detect " PHOTO " --model ", "m.onnx", "\b", 2147},
                 {CONVERT, "d.json", "{", 2000},
                 {CONVERT, "d.csv", "image", 2000},
                 {CONVERT, "d.xml", "<", 16},
                 {CONVERT, "d.yaml", "names:", 4},
                 {CONVERT, "yolo/a.txt", "0", 16},
                 {EVAL, "p.json", "[", 2000}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file(cases[i].file, cases[i].start);
        assert_int_equal(truncate(cases[i].file, (cases[i].limit_mb + 1) * 1000000L), 0);
        g_autofree char *cause = g_strdup_printf("at most %d MB", cases[i].limit_mb);
        expect_refusal(cases[i].command, cases[i].file, cause);
    }
}

/* '#' in a piece stands for its number. */
static void put_repeats(const char *file, const char *start, const char *piece, int count,
                        const char *end)
{
    g_autoptr(GString) text = g_string_new(start);
    g_auto(GStrv) halves = g_strsplit(piece, "#", 2);
    for (int i = 0; i < count; i++)
        if (halves[1])
            g_string_append_printf(text, "%s%d%s", halves[0], i, halves[1]);
        else
            g_string_append(text, piece);
    put_file(file, g_string_append(text, end)->str);
}

static void files_of_too_many_parts_or_levels(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *command, *file, *start, *piece;
        int count;
        const char *end, *cause;
    } cases[] = {
        {TELEMETRY, "t.csv", "time_s,alt_m\n", "1,1\n", 5000000, "", "at most 5000000"},
        {TELEMETRY, "t.csv", "time_s,alt_m", ",,,,,,,,,,", 1000000, "", "over 20000 cells"},
        {TELEMETRY, "t.csv", "time_s,alt_m\n1,1\n", ",,,,,,,,,,", 1000000, "", "line 3 has over"},
        {SCAN "--camera ", "c.yaml", "K: ", "[", 3000000, "", "over 16 levels"},
        {SCAN "--camera ", "c.xml", "", "<a>", 1000000, "", "256 levels"},
        {NAMES, "n.txt", "", "a\n", 1900000, "", "at most 100000"},
        {NAMES, "n.txt", "", "a,", 1900000, "", "over 20000 cells"},
        {NAMES, "n.yaml", "", "[", 3000000, "", "over 16 levels"},
        {CONVERT, "d.yaml", "names: ", "[", 3000000, "", "over 16 levels"},
        {CONVERT, "d.yaml", "names: [", "&a# a,", 300000, "]", "over 100 anchors"},
        {CONVERT, "d.csv", "image", ",c#", 1000, "\n", "up to 1000 columns"},
        {CONVERT, "d.csv", "image,a\nb.jpg,1\n", ",,,,,,,,,,", 1000000, "", "over 20000 cells"},
        {CONVERT, "d.xml", "<annotation>", "<a>", 1000000, "", "256 levels"},
        {CONVERT, "d.xml", "<annotation>", "<a#/>", 1001, "</annotation>", "over 1000 fields"},
        {CONVERT, "d.json", "{\"info\":", "[", 1000000, "", "512 levels"},
        {CONVERT, "d.json", "{\"images\":[{", "\"a#\":0,", 500000, "\"id\":1}]}",
         "over 1000 fields"},
        {CONVERT, "d.json", "{\"info\":[", "0,0,0,0,0,", 2000000, "0]}", "over 16 MB"},
        {EVAL, "p.json", "[{\"a\":", "[", 1000000, "", "512 levels"},
        {REPLAY, "f.jsonl", LOG_HEADER, "[", 1000000, "", "line 2 is over 64 kB"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_repeats(cases[i].file, cases[i].start, cases[i].piece, cases[i].count, cases[i].end);
        expect_refusal(cases[i].command, cases[i].file, cases[i].cause);
    }
}

static void a_picture_is_refused_by_its_header(G_GNUC_UNUSED void **state)
{
    g_autofree char *jpeg = NULL;
    gsize size = 0, at = 2;
    assert_true(g_file_get_contents(ALIGHT_KEPT "/coco/images/000000.jpg", &jpeg, &size, NULL));
    while ((guchar)jpeg[at + 1] != 0xC0) /* the segment with the height and the width */
        at += 2 + 256 * (guchar)jpeg[at + 2] + (guchar)jpeg[at + 3];
    jpeg[at + 5] = jpeg[at + 7] = 0x7F;
    assert_true(g_file_set_contents("wide.jpg", jpeg, (gssize)size, NULL));
    expect_refusal("scan --model none --fov 60 ", "wide.jpg", "160 megapixels");
}

static void a_spreadsheets_every_column_is_read(G_GNUC_UNUSED void **state)
{
    put_repeats("sheet.csv", "image,height_m\na.jpg,5", ",", 16382, "\n");
    g_autoptr(dataset) set = must_read("sheet.csv", (dataset_read_options){0}, NULL);
    assert_true(fields_number(set->images[0].fields, "height_m") == 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(files_that_are_too_large),
                                       cmocka_unit_test(files_of_too_many_parts_or_levels),
                                       cmocka_unit_test(a_picture_is_refused_by_its_header),
                                       cmocka_unit_test(a_spreadsheets_every_column_is_read)};
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
