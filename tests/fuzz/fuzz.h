/* What the fuzz targets share. Each is one fuzz_NAME.c, with its inputs in seeds/NAME. */
#ifndef ALIGHT_TESTS_FUZZ_FUZZ_H
#define ALIGHT_TESTS_FUZZ_FUZZ_H

#include "input/files.h"

#include <math.h>
#include <string.h>

/* A target defines this. It gives the parser's own verdict. */
alight_status fuzz_one(byte_span input, alight_error *error);

/* Calls it, and requires of a refusal that it says why. */
alight_status fuzz_try(byte_span input, alight_error *error);

/* What must hold of any input. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
G_NORETURN void fuzz_fail(const char *what, const char *file, int line);

/* A path in a folder that is empty at the start of each input. The second makes the file and its
 * folders. Both paths last for that input. */
const char *fuzz_path(const char *name);
const char *fuzz_put(const char *name, byte_span bytes);

byte_span fuzz_text(const char *text);

/* Takes a line off the front, and gives it without its end. It lasts for this input. */
char *fuzz_take_line(byte_span *input);

#endif
