/* What `alight detect` prints for people: a row for each object in a photo, and for each change in
 * what a video shows. */
#ifndef ALIGHT_CLI_DETECT_TABLE_H
#define ALIGHT_CLI_DETECT_TABLE_H

#include "report/record.h"

/* Zero is an empty one. */
typedef struct {
    long frames, frames_shown, frames_with_objects, objects;
    int source_columns, class_columns;
    char *shown_tally; /* of the last frame that was shown */
    double shown_s;
} detect_table;

void detect_table_begin(detect_table *table, const char *const *class_names, int class_count);
void detect_table_add(detect_table *table, const detect_record *record);
void detect_table_end(detect_table *table, long refusals);

#endif
