/* The streaming JSON reader, against strtod and Jansson. */
#include "base/random.h"
#include "cli/program.h"
#include "dataset/json_cursor.h"
#include "input/numbers.h"

static void expect_as_strtod(const char *text)
{
    const size_t length = strlen(text);
    g_autofree char *unended = g_memdup2(text, length);
    double ours = 0;
    assert_ptr_equal(json_number_read(unended, unended + length, &ours), unended + length);
    const double theirs = g_ascii_strtod(text, NULL);
    if (ours != theirs || signbit(ours) != signbit(theirs))
        fail_msg("%s was read as %.17g", text, ours);
}

static void numbers_are_rounded_as_strtod_does(void **state)
{
    (void)state;
    const char *const edges[] = {"0",
                                 "-0.0",
                                 "9007199254740993",
                                 "9007199254740992.5",
                                 "4503599627370496.5",
                                 "4503599627370497.5",
                                 "9999999999999999999",
                                 "18446744073709551616",
                                 "0.9999999999999999999",
                                 "1e-400",
                                 "1E+400",
                                 "0.0000000000000000001",
                                 "0.00000000000000000001",
                                 "-Infinity"};
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        expect_as_strtod(edges[i]);
    random_stream dice = random_seeded(1);
    for (int i = 0; i < 200000; i++) {
        char text[64];
        const double number = random_log_uniform(&dice, 1e-6, 1e12) * (i % 5 ? 1 : -1);
        if (i % 2)
            g_snprintf(text, sizeof text, "%.17g", (double)(float)number);
        else
            g_snprintf(text, sizeof text, "%.*f", random_below(&dice, 22), number);
        expect_as_strtod(text);
    }
}

static bool is_accepted(const char *text, size_t length)
{
    g_autofree uint8_t *unended = g_memdup2(text, length);
    json_cursor cursor = cursor_begin((byte_span){unended, length});
    json_token value;
    cursor_value(&cursor, &value);
    return cursor_finish(&cursor, NULL) == ALIGHT_OK;
}

static void damaged_text_is_judged_as_jansson_does(void **state)
{
    (void)state;
    static const char sound[] = "{\"a\": [1, -2.5e1, 0.25, true, null, [], {}],\r\n"
                                " \"\\u00e9\\\"\": {\"b\": \"p\xC3\xA2\x64\", \"c\": false}}";
    static const char marks[] = "{}[]\",:.-+e01 \\tx\n\xC3";
    int accepted = 0;
    for (size_t at = 0; at < strlen(sound); at++) {
        assert_int_equal(is_accepted(sound, at + 1), at + 1 == strlen(sound));
        for (const char *mark = marks; *mark; mark++) {
            g_autofree char *text = g_strdup(sound);
            text[at] = *mark;
            json_auto_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
            if (is_accepted(text, strlen(text)) != (value != NULL))
                fail_msg("%s is %s", text, value ? "JSON" : "not JSON");
            accepted += value != NULL;
        }
    }
    assert_true(accepted > 100);
    g_autofree char *deep = g_strnfill(100000, '[');
    assert_false(is_accepted(deep, strlen(deep)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_are_rounded_as_strtod_does),
                                       cmocka_unit_test(damaged_text_is_judged_as_jansson_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
