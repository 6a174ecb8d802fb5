/* How numbers, text and fields are spelled in the formats that are written. */
#ifndef ALIGHT_DATASET_SPELLING_H
#define ALIGHT_DATASET_SPELLING_H

#include "dataset/dataset.h"

#include <jansson.h>

/* Past 15 digits a whole number does not survive as a double. */
#define EXACT_LIMIT 1e15

/* With the digits that reading it back exactly takes. */
void spell_number(GString *out, double number);

/* In double quotes, for JSON and YAML. */
void spell_quoted(GString *out, const char *text);

/* The field's value as JSON. */
void spell_json(GString *out, const dataset_field *field);

/* The field's value bare: a number's digits, or its text. */
void spell_plain(GString *out, const dataset_field *field);

/* The field that holds a JSON value. It borrows from the value and from texts. */
dataset_field field_from_json(const char *name, const json_t *value, GStringChunk *texts);

/* The number that untyped text spells, or NAN. "007" is a name, not a number. */
double spelled_number(const char *text);

#endif
