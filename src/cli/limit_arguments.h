/* Options that each set one number of a struct, such as the limits of a safe site. */
#ifndef ALIGHT_CLI_LIMIT_ARGUMENTS_H
#define ALIGHT_CLI_LIMIT_ARGUMENTS_H

#include "cli/arguments.h"

typedef struct {
    const char *option, *unit, *help;
    size_t offset; /* of a double */
} limit_option;

enum { MAX_LIMIT_OPTIONS = 16 };

/* Set the first three. It must stay where it is from limit_arguments_offer on. */
typedef struct {
    const limit_option *table; /* ends with a NULL option */
    void *values;              /* the struct, holding its defaults */
    alight_status (*check)(const void *values, alight_error *error);
    char *typed[MAX_LIMIT_OPTIONS], help[MAX_LIMIT_OPTIONS][80];
} limit_arguments;

/* Those of the scanner. */
limit_arguments limit_arguments_of_scanner(alight_options *options);

/* Appends to an array of GOptionEntry. */
void limit_arguments_offer(limit_arguments *arguments, GArray *entries);

/* After arguments_parse. If false, it has said why. */
bool limit_arguments_read(const limit_arguments *arguments);

void limit_arguments_clear(limit_arguments *arguments);

#endif
