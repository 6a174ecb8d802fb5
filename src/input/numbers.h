/* Numbers in text, correctly rounded. Plain ones take a tenth of strtod's time. */
#ifndef ALIGHT_INPUT_NUMBERS_H
#define ALIGHT_INPUT_NUMBERS_H

#include <glib.h>

/* Returns where a JSON number ends, or NULL if there is none at text. number may be NULL, to only
 * check it. */
const char *json_number_read(const char *text, const char *end, double *number);

/* The finite decimal number that is all of text but for spaces around it; else NAN. */
double text_number(const char *text);

/* Appends the numbers in text, parted by commas or spaces, to an array of double. */
void text_numbers(const char *text, GArray *numbers);

#endif
