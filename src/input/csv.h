/* Rows of comma-separated values, as RFC 4180 has them, with any separator. */
#ifndef ALIGHT_INPUT_CSV_H
#define ALIGHT_INPUT_CSV_H

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *rest; /* lines end in '\n' */
    char separator;
    int lines_read;
    bool keeps_quoted_spaces;
} csv_cursor;

/* Replaces the contents of cells, an array that frees its strings, by the next row's, unquoted and
 * trimmed. False at the end of the text. */
bool csv_next_row(csv_cursor *cursor, GPtrArray *cells);

/* "Alt (m)" becomes "alt_m". */
void csv_tidy_name(char *name);

/* Reads the header into cells and leaves the cursor after it. It is the first line with a key
 * column beside another, under any of the usual separators. is_key is given tidy names. */
bool csv_find_header(csv_cursor *cursor, const char *text, bool (*is_key)(const char *name),
                     GPtrArray *cells);

/* A cell's number, with a decimal point or comma; else NAN. */
double csv_number(const char *text);

#endif
