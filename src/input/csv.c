#include "input/csv.h"

#include "input/numbers.h"

#include <math.h>
#include <string.h>

static void read_quoted(csv_cursor *cursor, GString *text)
{
    const size_t start = text->len;
    const char *at = cursor->rest + 1;
    bool quoted = true;
    for (; *at && (quoted || (*at != cursor->separator && *at != '\n')); at++) {
        if (quoted && *at == '"') {
            quoted = at[1] == '"';
            if (!quoted)
                continue;
            at++;
        }
        cursor->lines_read += *at == '\n';
        g_string_append_c(text, *at);
    }
    if (quoted) /* never closed: leave a mark that no number or name matches */
        g_string_insert_c(text, (gssize)start, '"');
    cursor->rest = at;
}

/* Appends it to the text with its '\0', and returns where it starts. */
static size_t read_cell(csv_cursor *cursor, GString *text)
{
    size_t start = text->len;
    while (*cursor->rest == ' ')
        cursor->rest++;
    bool trims = true;
    if (*cursor->rest == '"') {
        read_quoted(cursor, text);
        trims = !cursor->keeps_quoted_spaces || cursor->rest[-1] != '"';
    } else {
        const char *end = cursor->rest;
        while (*end && *end != cursor->separator && *end != '\n')
            end++;
        g_string_append_len(text, cursor->rest, end - cursor->rest);
        cursor->rest = end;
    }
    while (trims && g_ascii_isspace(text->str[start]))
        start++;
    while (trims && text->len > start && g_ascii_isspace(text->str[text->len - 1]))
        g_string_truncate(text, text->len - 1);
    g_string_append_c(text, '\0');
    return start;
}

csv_row csv_row_new(void)
{
    return (csv_row){.text = g_string_new(NULL), .starts = g_new(size_t, CSV_MAX_CELLS)};
}

void csv_row_clear(csv_row *row)
{
    g_string_free(row->text, TRUE);
    g_free(row->starts);
}

bool csv_next_row(csv_cursor *cursor, csv_row *row)
{
    if (!*cursor->rest || cursor->is_too_wide)
        return false;
    g_string_truncate(row->text, 0);
    row->count = 0;
    char ending = '\0';
    do {
        cursor->is_too_wide = row->count == CSV_MAX_CELLS;
        if (cursor->is_too_wide)
            return false;
        row->starts[row->count++] = read_cell(cursor, row->text);
        ending = *cursor->rest;
        cursor->rest += ending != '\0';
    } while (ending == cursor->separator);
    cursor->lines_read++;
    return true;
}

alight_status csv_check_end(const csv_cursor *cursor, alight_error *error)
{
    return cursor->is_too_wide ? REFUSE(error, "line %d has over %d cells; give a narrower table",
                                        cursor->lines_read + 1, CSV_MAX_CELLS)
                               : ALIGHT_OK;
}

void csv_tidy_name(char *name)
{
    char *out = name;
    for (const char *in = name; *in; in++)
        if (g_ascii_isalnum(*in))
            *out++ = g_ascii_tolower(*in);
        else if (out > name && out[-1] != '_')
            *out++ = '_';
    out[out > name && out[-1] == '_' ? -1 : 0] = '\0';
}

static bool is_header(const csv_row *row, bool (*is_key)(const char *name))
{
    bool keyed = false, wide = false;
    for (int i = 0; i < row->count; i++) {
        g_autofree char *name = g_strdup(csv_cell(row, i));
        csv_tidy_name(name);
        keyed = keyed || is_key(name);
        wide = wide || (i > 0 && *name);
    }
    return keyed && wide;
}

bool csv_find_header(csv_cursor *cursor, const char *text, bool (*is_key)(const char *name),
                     csv_row *row)
{
    for (int skipped = 0; text && skipped < 100; skipped++) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            *cursor = (csv_cursor){.rest = text, .separator = *separator, .lines_read = skipped};
            if (csv_next_row(cursor, row) && is_header(row, is_key))
                return true;
            if (cursor->is_too_wide)
                return false;
        }
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return false;
}

double csv_number(const char *text)
{
    const double number = text_number(text);
    if (!isnan(number))
        return number;
    g_autoptr(GString) plain = g_string_new(text);
    g_string_replace(plain, ",", ".", 0);
    g_string_replace(plain, "\u2212", "-", 0); /* the minus sign of Nordic spreadsheets */
    return text_number(plain->str);
}
