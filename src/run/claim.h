/* The output folder of a run that can be resumed. Its run.json says which run it belongs to, so
 * that the same command resumes it and any other is refused. A file gets its name only once it is
 * whole. */
#ifndef ALIGHT_RUN_CLAIM_H
#define ALIGHT_RUN_CLAIM_H

#include <alight/alight.h>

#include <jansson.h>
#include <stdio.h>

/* The subfolder for files that are being written, and for what only a resumed run needs. */
#define CLAIM_UNFINISHED ".alight-unfinished"

/* By one process of the run. `run` is an object with the key "alight". Once the folder is this
 * run's, *lock is a descriptor to close at the end, even if the result is then a failure. */
alight_status claim_folder(const char *folder, const char *command, json_t *run, int *lock,
                           alight_error *error);
alight_status claim_subfolder(const char *folder, const char *name, alight_error *error);

/* Closing gives the file its name if status is ALIGHT_OK, and returns the outcome; it accepts NULL.
 * Only files at the top of the folder are forced to disk; sync_folder does the rest. */
FILE *claim_open(const char *folder, const char *name, alight_error *error);
alight_status claim_close(const char *folder, const char *name, FILE *stream, alight_status status,
                          alight_error *error);
alight_status claim_save_json(const char *folder, const char *name, const json_t *value,
                              size_t flags, alight_error *error);
json_t *claim_load_json(const char *folder, const char *name); /* NULL if it cannot be read */

/* For a writer that takes a path and replaces nothing: a free one, which the caller frees. The
 * second call then moves that file to its name. */
char *claim_draft(const char *folder, const char *name);
alight_status claim_publish(const char *folder, const char *name, alight_error *error);

/* The message for a file that failed with errno. */
alight_status claim_fail(const char *folder, const char *name, alight_error *error);

bool claim_remove(const char *folder, const char *name); /* a file, or an empty subfolder */
void claim_remove_unfinished(const char *folder);
bool claim_is_unfinished(const char *folder);

#endif
