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

typedef struct {
    int count;
    GString *text;  /* every cell, unquoted and trimmed, each with its '\0' */
    size_t *starts; /* in that */
} csv_row;

csv_row csv_row_new(void);
void csv_row_clear(csv_row *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(csv_row, csv_row_clear)

/* Empty outside the row. It may be shortened in place, and lasts until the next row is read. */
static inline char *csv_cell(const csv_row *row, int index)
{
    return row->text->str +
           (index >= 0 && index < row->count ? row->starts[index] : row->text->len);
}

/* False at the end of the text; then ask csv_check_end. */
bool csv_next_row(csv_cursor *cursor, csv_row *row);

/* Refuses a text that ended at a row of too many cells. */
alight_status csv_check_end(const csv_cursor *cursor, alight_error *error);

/* "Alt (m)" becomes "alt_m". */
void csv_tidy_name(char *name);

/* Reads the header into row and leaves the cursor after it. It is the first line with a key
 * column beside another, under any of the usual separators. is_key is given tidy names.
 * If there is none, ask csv_check_end. */
bool csv_find_header(csv_cursor *cursor, const char *text, bool (*is_key)(const char *name),
                     csv_row *row);

/* A cell's number, with a decimal point or comma; else NAN. */
double csv_number(const char *text);

#endif
