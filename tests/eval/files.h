/* Small files to score, and ways to run `alight eval` on them. */
#ifndef ALIGHT_TESTS_EVAL_FILES_H
#define ALIGHT_TESTS_EVAL_FILES_H

#include "cli/program.h"

/* Apostrophes in the text become quotation marks. */
void put(const char *path, const char *text);

/* truth.json: a.jpg (id 1) has two surfaces, b.jpg (2) a surface and a person, c.jpg (3) nothing.
 */
void put_truth(void);

/* What `alight eval --json` prints. It lasts until the next call. */
G_GNUC_PRINTF(1, 2) json_t *scores(const char *format, ...);

/* The value at a path such as "by/class/0/recall". */
json_t *json_at(json_t *json, const char *path);
void expect_figure(json_t *json, const char *path, double expected);
void expect_word(json_t *json, const char *path, const char *expected);

/* One line on standard error that holds the cause, and nothing on standard output. */
void expect_refusal(const char *arguments, int status, const char *cause);

#endif
