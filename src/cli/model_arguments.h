/* The options that choose models, for every command that runs one. Each applies to all the models,
 * and one model can have its own: --model FILE,layout=yolox,tile=640. */
#ifndef ALIGHT_CLI_MODEL_ARGUMENTS_H
#define ALIGHT_CLI_MODEL_ARGUMENTS_H

#include "evaluate/detector.h"

#include <glib.h>

enum { MODEL_OPTION_COUNT = 10 };

typedef struct {
    detector_spec spec; /* spec.model and spec.options suit alight_model_open too */
    char *path;
    GHashTable *settings; /* what was typed after the path, by key */
    GPtrArray *names;
} model_choice;

/* Zero is an empty one. */
typedef struct {
    char **typed_models;
    char *typed[MODEL_OPTION_COUNT];
    model_choice *choices;
    int count; /* 0 if no --model was given */
} model_arguments;

/* The command's own options and then these, for its command_syntax. The caller frees the list.
 * Without baselines there is no --template. */
GOptionEntry *model_arguments_options(model_arguments *arguments, const GOptionEntry *own,
                                      bool baselines);

/* Between arguments_parse and model_arguments_read: no --model means the built-in one. */
void model_arguments_default(model_arguments *arguments);

/* After arguments_parse. own_keys ends with NULL or is NULL: further keys that the command reads
 * from each choice's settings. Returns EXIT_DONE, or says why not and returns the exit status. */
int model_arguments_read(model_arguments *arguments, int threads, const char *const *own_keys);

/* Says on standard error where the class names came from, if nobody stated them. */
void model_remark_on_names(const char *path, const alight_model_info *info);

void model_arguments_clear(model_arguments *arguments);

#endif
