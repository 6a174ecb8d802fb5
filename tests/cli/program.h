/* Runs the real program in a scratch folder. */
#ifndef ALIGHT_TESTS_CLI_PROGRAM_H
#define ALIGHT_TESTS_CLI_PROGRAM_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <gio/gio.h>
#include <jansson.h>

typedef struct {
    int status; /* the exit status, or minus the signal that ended it */
    char *out, *err;
} outcome;

/* cmocka group fixtures: the working directory is a fresh folder between the two. */
int scratch_enter(void **state);
int scratch_leave(void **state);

/* `arguments` is split as a shell would split it. The outcome lasts until the next run. */
const outcome *run(const char *arguments);

typedef struct {
    long limit_bytes; /* caps each file written; 0 is no cap */
    int terminal;     /* a descriptor that takes standard error; 0 for none */
    int output;       /* likewise for standard output */
    int memory_mb;    /* caps its memory, and its CPU time to 20 s; 0 is no cap */
} surroundings;

/* The two halves of run. */
GSubprocess *start(const char *arguments, surroundings around);
const outcome *finish(GSubprocess *child);

/* Waits for a child to end, and leaves it to be finished. */
bool await_end(GSubprocess *child);

/* Starts mpiexec, whose arguments name the program. */
GSubprocess *start_under_mpi(const char *launcher_arguments);

/* Waits for a line on the child's standard output, or standard error, and drops it. */
void await_line(GSubprocess *child);
void await_error_line(GSubprocess *child);

/* Counts the options in a command's help, and fails if the manual lacks one. */
int options_in_manual(const char *help_arguments, const char *path);

int count_lines(const char *text);
void expect_text(const char *text, const char *part);
json_t *parse_lines(const char *text); /* a new array, with one value for each line */
json_t *load_json(const char *path);
double number_at(const json_t *object, const char *key);

/* Free these with g_free. Both go in order of name, and leave out folders. */
char *list_files(const char *folder);  /* "a.jpg b.jpg" */
char *fingerprint(const char *folder); /* of names and contents */

#endif
