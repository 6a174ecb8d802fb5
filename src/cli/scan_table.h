/* The scan as a table for people: every photo, and of a video the moments worth reading. */
#ifndef ALIGHT_CLI_SCAN_TABLE_H
#define ALIGHT_CLI_SCAN_TABLE_H

#include "report/record.h"

enum { SCAN_TABLE_ADVICE = 4 };

/* Starts as all zeros. */
typedef struct {
    long frames, heights, candidates, cleared, rows;
    long advised[SCAN_TABLE_ADVICE]; /* frames that each piece of advice is for */
    long given[SCAN_TABLE_ADVICE];   /* those that had what it asks for */
    unsigned missing;                /* of any candidate */
    int source_columns;
    char *held_row; /* the latest frame's, if not printed: a video's last frame always is */
    double shown_s;
    alight_result shown; /* its lists are no longer valid */
} scan_table;

void scan_table_add(scan_table *table, const scan_record *record);

/* Prints the summary, and frees what the table holds. */
void scan_table_end(scan_table *table, long refusals);

#endif
