/* A file that is written by a thread of its own, so that a slow or full disk holds nobody up. What
 * is flushed survives a kill at once, and a power cut a moment later. */
#ifndef ALIGHT_MISSION_JOURNAL_H
#define ALIGHT_MISSION_JOURNAL_H

#include <stdbool.h>
#include <stdio.h>

typedef struct journal journal;

/* Takes the descriptor. */
journal *journal_open(int descriptor);

/* For one thread at a time. Writes to it never wait and never fail. */
FILE *journal_stream(const journal *file);

/* 0, or the errno after which nothing more was written: the file never has a gap. */
int journal_fault(journal *file);

/* Gives the fault. ETIMEDOUT if the disk hangs: see errand_finish. */
int journal_close(journal *file);

#endif
