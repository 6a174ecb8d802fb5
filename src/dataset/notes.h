/* What the user should know about a run that succeeded: each sentence once, with a count. */
#ifndef ALIGHT_DATASET_NOTES_H
#define ALIGHT_DATASET_NOTES_H

#include "dataset/dataset.h"

typedef struct {
    char *text; /* may quote users' text */
    long count;
    bool is_loss; /* something of the input is not in the output */
} dataset_note;

/* Starts as all zeros. */
typedef struct {
    GPtrArray *items; /* of dataset_note, in order of first mention; NULL if there are none */
    GHashTable *by_text;
} dataset_notes;

void notes_remark(dataset_notes *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);
void notes_loss(dataset_notes *notes, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A loss for each field that says something. owner is "box", "class" and so on. */
void notes_lose_fields(dataset_notes *notes, const char *owner, dataset_fields fields);

void notes_clear(dataset_notes *notes);

#endif
