/* The raw result of a sweep: a line of JSON for each frame. While it runs, each process appends to
 * a part of its own, in any order; a line that a kill has torn is ignored, and made again. At the
 * end the parts become one file in frame order, under a line that gives its version. */
#ifndef ALIGHT_EVALUATE_SWEEP_LOG_H
#define ALIGHT_EVALUATE_SWEEP_LOG_H

#include "evaluate/sweep/camera.h"

#define SWEEP_LOG_NAME "detections.jsonl"
enum { SWEEP_LOG_VERSION = 1 };

typedef struct {
    const char *folder; /* claimed by one process of the run */
    const sweep_plan *plan;
    int model_count;
} sweep_log;

/* people holds an array of alight_object for each model. The caller frees the line. */
char *log_line(const sweep_log *log, int frame, const sweep_picture *picture,
               GArray *const *people);

/* Makes the part if *part is -1. One thread at a time. */
alight_status log_append(const sweep_log *log, int *part, const char *line, alight_error *error);
alight_status log_close_part(const sweep_log *log, int *part, alight_error *error);

/* Marks the frames that need not be taken. */
void log_find_done(const sweep_log *log, bool *done);

/* Once every frame is done and every part closed. */
alight_status log_merge(const sweep_log *log, alight_error *error);
bool log_is_merged(const sweep_log *log);

typedef struct {
    int frame, region;
    bool has_person;
    alight_box person;
    GArray *const *people; /* for each model, found_box of this frame */
} log_entry;

/* Calls back for each frame of a merged log, in order. */
alight_status log_read(const sweep_log *log, void (*visit)(const log_entry *entry, void *context),
                       void *context, alight_error *error);

#endif
