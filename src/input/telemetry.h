/* The telemetry CSV. docs/input.md lists its columns. */
#ifndef ALIGHT_INPUT_TELEMETRY_H
#define ALIGHT_INPUT_TELEMETRY_H

#include "input/reading.h"

typedef struct {
    GArray *series;       /* of reading, in order of time; empty without a time_s column */
    GHashTable *by_image; /* NULL without an image column */
} telemetry_log;

/* The message names the file. Clear the log whatever the result. */
alight_status telemetry_read(const char *path, telemetry_log *log, alight_error *error);
void telemetry_clear(telemetry_log *log);

/* The row for a picture, by its name in any letter case, with or without the extension; or NULL. */
const reading *telemetry_for_image(const telemetry_log *log, const char *path);

#endif
