#include "files.h"

#include <math.h>

void put(const char *path, const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    assert_true(g_file_set_contents_full(path, quoted, -1, G_FILE_SET_CONTENTS_NONE, 0666, NULL));
}

void put_truth(void)
{
    put("truth.json",
        "{'images': ["
        "{'id':1,'file_name':'a.jpg','width':640,'height':480,'world':'town','pitch_deg':90,"
        " 'height_m':30,'clearance_m':20},"
        "{'id':2,'file_name':'b.jpg','width':640,'height':480,'world':'farm','pitch_deg':60,"
        " 'height_m':50,'clearance_m':50},"
        "{'id':3,'file_name':'c.jpg','width':640,'height':480,'pitch_deg':60,"
        " 'height_m':10,'clearance_m':10}],"
        "'categories': [{'id':1,'name':'surface'},{'id':5,'name':'person'}], 'annotations': ["
        "{'image_id':1,'category_id':1,'bbox':[100,100,100,100],'slope_deg':10,'type':'roof'},"
        "{'image_id':1,'category_id':1,'bbox':[400,300,100,100],'slope_deg':30,'type':'slab'},"
        "{'image_id':2,'category_id':1,'bbox':[200,200,50,50],'slope_deg':45,'type':'roof'},"
        "{'image_id':2,'category_id':5,'bbox':[300,100,20,40]}]}");
}

json_t *scores(const char *format, ...)
{
    static json_t *last;
    va_list values;
    va_start(values, format);
    g_autofree char *own = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *arguments = g_strconcat("eval --json ", own, NULL);
    const outcome *result = run(arguments);
    assert_string_equal(result->err, "");
    assert_int_equal(result->status, 0);
    json_decref(last);
    last = json_loads(result->out, 0, NULL);
    assert_non_null(last);
    return last;
}

json_t *json_at(json_t *json, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, "/", -1);
    for (char **step = steps; *step; step++)
        json = json_is_array(json) ? json_array_get(json, g_ascii_strtoull(*step, NULL, 10))
                                   : json_object_get(json, *step);
    return json;
}

void expect_figure(json_t *json, const char *path, double expected)
{
    const json_t *value = json_at(json, path);
    if (isnan(expected)
            ? !json_is_null(value)
            : !json_is_number(value) || fabs(json_number_value(value) - expected) > 1e-9)
        fail_msg("%s is %g, not %g", path, value ? json_number_value(value) : NAN, expected);
}

void expect_word(json_t *json, const char *path, const char *expected)
{
    const char *text = json_string_value(json_at(json, path));
    assert_string_equal(text ? text : "(no text)", expected);
}

void expect_refusal(const char *arguments, int status, const char *cause)
{
    g_autofree char *command = g_strconcat("eval ", arguments, NULL);
    const outcome *result = run(command);
    expect_text(result->err, cause);
    assert_int_equal(count_lines(result->err), 1);
    assert_string_equal(result->out, "");
    assert_int_equal(result->status, status);
}
