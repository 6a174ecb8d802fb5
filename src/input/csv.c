#include "input/csv.h"

static char *next_cell(csv_cursor *cursor)
{
    GString *cell = g_string_new(NULL);
    const char *at = cursor->rest;
    while (*at == ' ')
        at++;
    bool quoted = *at == '"';
    for (at += quoted; *at && (quoted || (*at != cursor->separator && *at != '\n')); at++) {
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
    return g_strstrip(g_string_free(cell, FALSE));
}

bool csv_next_row(csv_cursor *cursor, GPtrArray *cells)
{
    if (!*cursor->rest)
        return false;
    g_ptr_array_set_size(cells, 0);
    char ending = '\0';
    do {
        g_ptr_array_add(cells, next_cell(cursor));
        ending = *cursor->rest;
        cursor->rest += ending != '\0';
    } while (ending == cursor->separator);
    cursor->lines_read++;
    return true;
}
