/* One table, for a page and for a CSV file. */
#ifndef ALIGHT_REPORT_PAGE_TABLE_H
#define ALIGHT_REPORT_PAGE_TABLE_H

#include "report/page/page.h"

typedef struct {
    const char *key;     /* the heading in CSV, such as "height_m"; NULL: on the page only */
    const char *heading; /* on the page, such as "Height, m"; NULL: in CSV only */
    int decimals;        /* on the page; CSV keeps every digit */
    bool percent;        /* the page shows a share times 100; CSV keeps the share */
    bool interval;       /* CSV adds the columns KEY_low and KEY_high */
} table_column;

typedef struct table table;

table *table_new(const table_column *columns, int count); /* copies them */
void table_free(table *cells);                            /* accepts NULL */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

/* Each fills the next cell, row after row. NULL and NAN are a dash on the page and empty in CSV. */
void table_text(table *cells, const char *text);
void table_number(table *cells, double value);
void table_interval(table *cells, double value, double low, double high);

/* Shows the first 500 rows, and says so if there are more. */
void page_table(page *sheet, const char *title, const table *cells);

/* Whole or not at all; replaces nothing. */
alight_status table_save_csv(const table *cells, const char *path, alight_error *error);

#endif
