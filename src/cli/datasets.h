/* What the commands that write a dataset share: their options, their output folder and summary. */
#ifndef ALIGHT_CLI_DATASETS_H
#define ALIGHT_CLI_DATASETS_H

#include "cli/arguments.h"
#include "dataset/read.h"
#include "dataset/split.h"
#include "dataset/staging.h"

#include <jansson.h>

typedef struct {
    common_arguments common;
    char **inputs;
    char *out_folder, *split, *split_by, *seed;
} dataset_arguments;

/* Adds the shared options to the command's own. False for wrong usage, which it has explained.
 * Clear the arguments either way. */
bool datasets_parse(char **argv, command_syntax syntax, dataset_arguments *arguments);
bool datasets_read_split(const dataset_arguments *arguments, split_plan *plan);
void datasets_clear(dataset_arguments *arguments);

/* Reads --from, --origin and --size, any of which may be NULL. Returns what is wrong, or NULL. */
const char *datasets_read_options(const char *from, const char *origin, const char *size,
                                  dataset_read_options *options);

/* The losses, or the other notes, under a heading if there are any. */
void datasets_print_notes(const dataset_notes *notes, bool losses, const char *heading);

/* Frees the values of the options that take text. */
void datasets_free_texts(const GOptionEntry *options);

/* A stage for --out that shows progress and heeds Ctrl-C. */
alight_status datasets_begin(const dataset_arguments *arguments, staging *stage,
                             alight_error *error);

/* Prints why the command failed, and returns its exit status. */
int datasets_fail(const alight_error *error);

/* Prints what was written and the notes. With --json they are added to more, which it frees. */
void datasets_summarise(const dataset_arguments *arguments, const dataset *set,
                        const dataset_notes *notes, json_t *more);

/* Text of any bytes, as JSON. */
json_t *datasets_json_text(const char *text);

#endif
