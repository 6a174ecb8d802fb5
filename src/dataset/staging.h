/* An output folder that replaces nothing, and gets its files only once all of them are whole. */
#ifndef ALIGHT_DATASET_STAGING_H
#define ALIGHT_DATASET_STAGING_H

#include "dataset/dataset.h"

#include <stdio.h>

/* An empty file that lies in a folder for as long as it is not whole, and so outlasts a kill. */
#define STAGING_MARK "alight-unfinished"

/* Told how far the work is, on the thread that started it. Returning false stops the work. */
typedef bool dataset_progress(double share, long done);

typedef struct {
    char *folder, *partial;
    bool existed;
    dataset_progress *progress;
} staging;

/* The folder must be empty or absent. progress may be NULL. End the stage whatever the result. */
alight_status staging_begin(staging *stage, const char *folder, dataset_progress *progress,
                            alight_error *error);

/* Gives the folder its files if status is ALIGHT_OK, or else removes them. Returns the outcome. */
alight_status staging_end(staging *stage, alight_status status, alight_error *error);

/* Refuses a folder that has the mark. */
alight_status staging_check_finished(const char *folder, alight_error *error);

/* Fails if the user has asked to stop. */
alight_status staging_tick(const staging *stage, long done, long count, alight_error *error);

/* These may be called from any thread. name is relative; its folders are made. */
FILE *staging_open(const staging *stage, const char *name, alight_error *error);
alight_status staging_close(const staging *stage, const char *name, FILE *stream,
                            alight_error *error);
alight_status staging_write(const staging *stage, const char *name, const GString *bytes,
                            alight_error *error);

/* The message for a file that failed with errno. */
alight_status staging_fail(const staging *stage, const char *name, alight_error *error);

#endif
