/* A run's output folder. A file gets its name only once it is whole, and run.json says which run
 * the folder belongs to, so that the same command resumes it and any other is refused. */
#ifndef ALIGHT_SIM_SYNTH_FOLDER_H
#define ALIGHT_SIM_SYNTH_FOLDER_H

#include "sim/synth/frames.h"

#include <stdio.h>

typedef struct {
    const char *path;
    const synth_source *source;
    bool truth_maps;
    int lock; /* a descriptor; -1 unless claimed */
} run_folder;

/* By one process of the run, which must release it whatever the result. Releasing removes a run
 * that has no frame. */
alight_status folder_claim(run_folder *folder, alight_error *error);
void folder_release(run_folder *folder);

/* "000012.jpg". The caller frees it. */
char *folder_frame_name(const run_folder *folder, long index, const char *extension);

/* These may be called from any thread or process. */
bool folder_has_frame(const run_folder *folder, long index);
alight_status folder_save_frame(const run_folder *folder, const synth_frame *frame,
                                alight_error *error);
json_t *folder_load_record(const run_folder *folder, long index); /* NULL if there is none */

/* Whether annotations.json, the last file, is there. */
bool folder_is_complete(const run_folder *folder);

/* A file at the top of the folder. Closing gives it its name if status is ALIGHT_OK, and returns
 * the outcome; it accepts NULL. */
FILE *folder_open(const run_folder *folder, const char *name, alight_error *error);
alight_status folder_close(const run_folder *folder, const char *name, FILE *stream,
                           alight_status status, alight_error *error);

/* The message for a file that failed with errno. */
alight_status folder_fail(const run_folder *folder, const char *name, alight_error *error);

#endif
