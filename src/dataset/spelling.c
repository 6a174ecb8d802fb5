#include "dataset/spelling.h"

#include "input/files.h"
#include "input/numbers.h"

#include <math.h>
#include <string.h>

/* Most labels have a few decimals, and printf would take most of a writer's time. */
static bool spell_short_decimal(GString *out, double number)
{
    enum { DECIMALS = 6 };
    const double millionths = rint(fabs(number) * 1e6);
    if (millionths >= 1e15 || millionths / 1e6 != fabs(number))
        return false;
    char digits[24], *start = digits + sizeof digits - 1 - DECIMALS, *end = start;
    uint32_t whole = (uint32_t)((int64_t)millionths / 1000000);
    uint32_t fraction = (uint32_t)((int64_t)millionths % 1000000);
    if (fraction)
        *end++ = '.';
    for (; fraction; fraction = fraction % 100000 * 10)
        *end++ = (char)('0' + fraction / 100000);
    do
        *--start = (char)('0' + whole % 10);
    while (whole /= 10);
    if (number < 0)
        *--start = '-';
    g_string_append_len(out, start, end - start);
    return true;
}

void spell_number(GString *out, double number)
{
    if (spell_short_decimal(out, number))
        return;
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], number), NULL) == number)
            break;
    g_string_append(out, text);
}

static int append_dump(const char *bytes, size_t size, void *out)
{
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

static void spell_value(GString *out, const json_t *value)
{
    json_dump_callback(value, append_dump, out, JSON_COMPACT | JSON_ENCODE_ANY);
}

void spell_quoted(GString *out, const char *text)
{
    const char *end = text;
    while (g_ascii_isprint(*end) && *end != '"' && *end != '\\')
        end++;
    if (!*end) { /* as nearly every name is */
        g_string_append_c(out, '"');
        g_string_append_len(out, text, end - text);
        g_string_append_c(out, '"');
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    json_t *value = json_string_nocheck(valid);
    spell_value(out, value);
    json_decref(value);
}

void spell_plain(GString *out, const dataset_field *field)
{
    if (field->kind != FIELD_NUMBER)
        g_string_append(out, field->text);
    else if (isfinite(field->number))
        spell_number(out, field->number);
}

void spell_json(GString *out, const dataset_field *field)
{
    if (field->kind == FIELD_TEXT)
        spell_quoted(out, field->text);
    else if (field->kind == FIELD_NUMBER && !isfinite(field->number))
        g_string_append(out, "null");
    else
        spell_plain(out, field);
}

dataset_field field_from_json(const char *name, const json_t *value, GStringChunk *texts)
{
    if (json_is_string(value))
        return field_text(name, json_string_value(value));
    if (json_is_real(value) ||
        (json_is_integer(value) && fabs(json_number_value(value)) < EXACT_LIMIT))
        return field_number(name, json_number_value(value));
    g_autoptr(GString) json = g_string_new(NULL);
    spell_value(json, value);
    return field_json(name, g_string_chunk_insert(texts, json->str));
}

double spelled_number(const char *text)
{
    const char *digits = text + (*text == '-');
    const double number = text_number(text);
    const bool padded = digits[0] == '0' && g_ascii_isdigit(digits[1]);
    return padded || (fabs(number) >= EXACT_LIMIT && !strpbrk(text, "eE")) ? NAN : number;
}
