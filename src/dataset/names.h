/* Compares classes' names, and makes pictures' names fit to be files in an output folder. */
#ifndef ALIGHT_DATASET_NAMES_H
#define ALIGHT_DATASET_NAMES_H

#include "dataset/dataset.h"

/* The same for names that differ only in letter case, Unicode form, or the marks between words.
 * The caller frees it. */
char *name_folded(const char *name);

/* A relative path that stays under its folder, in valid UTF-8 without control characters, and with
 * no hidden part. The caller frees it. */
char *name_confined(const char *name);

/* A set for name_unique. */
GHashTable *names_taken_create(void);

/* The name, with -2, -3 and so on before its extension if its stem is taken in any letter case.
 * The caller frees it. */
char *name_unique(GHashTable *taken, const char *name);

#endif
