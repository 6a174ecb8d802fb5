#include "input/csv.h"

#include <math.h>
#include <string.h>

static char *next_cell(csv_cursor *cursor)
{
    const char *at = cursor->rest;
    while (*at == ' ')
        at++;
    if (*at != '"') {
        const size_t length = strcspn(at, (char[]){cursor->separator, '\n', '\0'});
        cursor->rest = at + length;
        return g_strstrip(g_strndup(at, length));
    }
    GString *cell = g_string_new(NULL);
    bool quoted = true;
    for (at++; *at && (quoted || (*at != cursor->separator && *at != '\n')); at++) {
        if (quoted && *at == '"') {
            quoted = at[1] == '"';
            if (!quoted)
                continue;
            at++;
        }
        cursor->lines_read += *at == '\n';
        g_string_append_c(cell, *at);
    }
    if (quoted) /* never closed: leave a mark that no number or name matches */
        g_string_prepend_c(cell, '"');
    cursor->rest = at;
    char *text = g_string_free(cell, FALSE);
    return cursor->keeps_quoted_spaces && at[-1] == '"' ? text : g_strstrip(text);
}

bool csv_next_row(csv_cursor *cursor, GPtrArray *cells)
{
    if (!*cursor->rest || cursor->is_too_wide)
        return false;
    g_ptr_array_set_size(cells, 0);
    char ending = '\0';
    do {
        cursor->is_too_wide = cells->len == CSV_MAX_CELLS;
        if (cursor->is_too_wide)
            return false;
        g_ptr_array_add(cells, next_cell(cursor));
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

static bool is_header(const GPtrArray *cells, bool (*is_key)(const char *name))
{
    bool keyed = false, wide = false;
    for (guint i = 0; i < cells->len; i++) {
        g_autofree char *name = g_strdup(g_ptr_array_index(cells, i));
        csv_tidy_name(name);
        keyed = keyed || is_key(name);
        wide = wide || (i > 0 && *name);
    }
    return keyed && wide;
}

bool csv_find_header(csv_cursor *cursor, const char *text, bool (*is_key)(const char *name),
                     GPtrArray *cells)
{
    for (int skipped = 0; text && skipped < 100; skipped++) {
        for (const char *separator = ",;\t|"; *separator; separator++) {
            *cursor = (csv_cursor){.rest = text, .separator = *separator, .lines_read = skipped};
            if (csv_next_row(cursor, cells) && is_header(cells, is_key))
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
