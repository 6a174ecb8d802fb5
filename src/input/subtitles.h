/* The telemetry that DJI drones write as subtitles beside a video. */
#ifndef ALIGHT_INPUT_SUBTITLES_H
#define ALIGHT_INPUT_SUBTITLES_H

#include "input/reading.h"

typedef struct {
    GArray *series;        /* of reading, in order of time; empty if the subtitles are only words */
    double zoom_changes_s; /* when the lens first differs from the start's; INFINITY if never */
    bool order_is_unknown; /* positions were left out: either number could be the latitude */
} subtitle_log;

/* The .srt file of the same name in any letter case, or NULL. The caller frees it. */
char *subtitles_beside(const char *video_path);

/* The message names the file. On success the caller unrefs the series. */
alight_status subtitles_read(const char *path, subtitle_log *log, alight_error *error);

#endif
