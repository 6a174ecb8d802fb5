/* What every reader needs: a file's bytes or text, and messages that name the file. */
#ifndef ALIGHT_INPUT_FILES_H
#define ALIGHT_INPUT_FILES_H

#include "base/status.h"
#include <glib.h>

#define REFUSE(error, ...) alight_fail(error, ALIGHT_BAD_INPUT, __VA_ARGS__)

typedef struct {
    const uint8_t *data;
    size_t size;
} byte_span;

/* Refuses what is missing, unreadable, empty or not a regular file. */
alight_status file_check(const char *path, size_t *size_bytes, alight_error *error);

/* Only the pages that are looked at are read. The caller unrefs the result; NULL on failure. */
GMappedFile *file_map(const char *path, int max_megabytes, byte_span *bytes, alight_error *error);

/* Readers keep something for each line, however short, so a limit of size is one of lines too. */
enum { FILE_LINES_PER_MEGABYTE = 25000 };

/* Valid UTF-8 without a byte order mark, every line ending in '\n' alone. The caller frees it; NULL
 * on failure. */
char *file_text(const char *path, int max_megabytes, alight_error *error);

/* Puts "path: " before the message, makes it one printable line and returns ALIGHT_BAD_INPUT. */
alight_status file_blame(const char *path, alight_error *error);

/* The message for output that could not be written. Returns ALIGHT_IO_ERROR. */
alight_status file_unwritable(const char *path, const char *cause, alight_error *error);

/* The last part of a path written on any system, with case and accents in one form. The caller
 * frees it. */
char *file_name_key(const char *path);

/* Refuses a file of a version other than 1 to `newest`. kind is such as "a flight log". */
alight_status file_check_version(const char *kind, double version, int newest, alight_error *error);

#endif
