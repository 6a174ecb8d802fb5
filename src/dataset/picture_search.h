/* Finds the file that a label means, in the folders where tools keep pictures. */
#ifndef ALIGHT_DATASET_PICTURE_SEARCH_H
#define ALIGHT_DATASET_PICTURE_SEARCH_H

#include "dataset/read.h"

typedef struct {
    GPtrArray *roots;     /* folders that may hold the pictures */
    GHashTable *listings; /* of the folders that were searched, by path */
    dataset_notes *notes;
} picture_search;

/* folder is the dataset's, and file the one that describes it, or NULL. */
picture_search picture_search_begin(const dataset_read_options *options, const char *folder,
                                    const char *file, dataset_notes *notes);
void picture_search_clear(picture_search *search);

/* Where the picture of this name is, or NULL. The name may lack its extension, and differ in letter
 * case or in the form of its accents. Of an absolute one that has moved, the longest tail counts.
 */
char *picture_search_find(const picture_search *search, const char *name, dataset_split split);

/* Refuses two names that have led to one file. */
alight_status picture_search_check(const dataset *set, alight_error *error);

#endif
