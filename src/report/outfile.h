/* A result file that replaces nothing, and takes its name only once it is whole. Until then it is
 * NAME.partial. */
#ifndef ALIGHT_REPORT_OUTFILE_H
#define ALIGHT_REPORT_OUTFILE_H

#include <alight/alight.h>

#include <stdio.h>

typedef struct {
    char *path, *partial_path;
    FILE *stream; /* NULL when closed */
} outfile;

/* False, with errno, if it cannot be made; EEXIST if it or its partial file is there. */
bool outfile_claim(outfile *file, const char *path);

/* Named after an input, with another extension, and -2, -3 and so on where that name is taken. */
alight_status outfile_open(outfile *file, const char *folder, const char *input_name,
                           const char *extension, alight_error *error);

/* Closes the file and gives it its name, or removes it if any write failed. */
alight_status outfile_commit(outfile *file, alight_error *error);
void outfile_leave(outfile *file);   /* closes it, and leaves it as NAME.partial */
void outfile_discard(outfile *file); /* accepts a closed file */

#endif
