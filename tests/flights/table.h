/* The numbers in a flight's own plain files, read without the code under test. */
#ifndef ALIGHT_FLIGHTS_TABLE_H
#define ALIGHT_FLIGHTS_TABLE_H

#include <glib.h>

/* A word, then numbers, with commas or spaces between them. */
typedef struct {
    char key[32];
    int count;
    double values[64];
} table_row;

/* An array of table_row, without the file's first line. Aborts if the file cannot be read. */
GArray *table_read(const char *folder, const char *name);

/* NULL if no row has the key. */
const table_row *table_find(const GArray *table, const char *key);

#endif
