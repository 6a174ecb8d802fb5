/* Rows of comma-separated values, as RFC 4180 has them, with any separator. */
#ifndef ALIGHT_INPUT_CSV_H
#define ALIGHT_INPUT_CSV_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *rest; /* lines end in '\n' */
    char separator;
    int lines_read;
} csv_cursor;

/* Replaces the contents of cells, an array that frees its strings, by the next row's, unquoted and
 * trimmed. False at the end of the text. */
bool csv_next_row(csv_cursor *cursor, GPtrArray *cells);

#endif
