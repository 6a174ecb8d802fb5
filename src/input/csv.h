/* Rows of comma-separated values, as RFC 4180 has them, with any separator. */
#ifndef ALIGHT_INPUT_CSV_H
#define ALIGHT_INPUT_CSV_H

#include "input/files.h"

/* A spreadsheet has 16,384 columns, and may save them all. */
enum { CSV_MAX_CELLS = 20000 };

typedef struct {
    const char *rest; /* lines end in '\n' */
    char separator;
    int lines_read;
    bool keeps_quoted_spaces;
    bool is_too_wide; /* the next row is, and so the text ends here */
} csv_cursor;

/* Replaces the contents of cells, an array that frees its strings, by the next row's, unquoted and
 * trimmed. False at the end of the text; then ask csv_check_end. */
bool csv_next_row(csv_cursor *cursor, GPtrArray *cells);

/* Refuses a text that ended at a row of too many cells. */
alight_status csv_check_end(const csv_cursor *cursor, alight_error *error);

/* "Alt (m)" becomes "alt_m". */
void csv_tidy_name(char *name);

/* Reads the header into cells and leaves the cursor after it. It is the first line with a key
 * column beside another, under any of the usual separators. is_key is given tidy names.
 * If there is none, ask csv_check_end. */
bool csv_find_header(csv_cursor *cursor, const char *text, bool (*is_key)(const char *name),
                     GPtrArray *cells);

/* A cell's number, with a decimal point or comma; else NAN. */
double csv_number(const char *text);

#endif
