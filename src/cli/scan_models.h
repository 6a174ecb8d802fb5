/* The models that a command was given for its scanner. */
#ifndef ALIGHT_CLI_SCAN_MODELS_H
#define ALIGHT_CLI_SCAN_MODELS_H

#include "cli/model_arguments.h"
#include <alight/guide.h>

/* Before model_arguments_read: what is wrong with them, or NULL. */
const char *scan_models_misuse(const model_arguments *arguments);

/* False for `--model none` alone. */
bool scan_models_wanted(const model_arguments *arguments);

/* Fills options->models, with the built-in one unless it is left out or replaced. Close them even
 * if it fails. */
alight_status scan_models_open(const model_arguments *arguments, bool simulated,
                               alight_options *options, alight_error *error);
/* Why the search of a model that knows people clears no site, or NULL. The caller frees it. */
char *scan_models_shortfall(const alight_options *options, bool simulated);

/* Likewise, why they could never find and clear this target. */
char *scan_models_cannot_land(const alight_options *options, bool simulated, alight_target target);

void scan_models_close(alight_options *options);

#endif
