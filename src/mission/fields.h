/* The guide's structs as JSON, field by field and without loss. */
#ifndef ALIGHT_MISSION_FIELDS_H
#define ALIGHT_MISSION_FIELDS_H

#include <alight/guide.h>

#include <jansson.h>

/* NAN is null, and the infinities are "inf" and "-inf". */
json_t *fields_number_json(double value);

json_t *fields_rounded_json(double value); /* to three decimals, for people */

/* New references. */
json_t *fields_names_json(const alight_field *fields);
json_t *fields_array_json(const alight_field *fields, const void *values);
json_t *fields_object_json(const alight_field *fields, const void *values);

const alight_field *fields_find(const alight_field *fields, const char *name); /* or NULL */

/* A field of any type. */
double field_number(const alight_field *field, const void *values);

/* False if the value does not suit the field. */
bool field_set(const alight_field *field, const json_t *value, void *values);

#endif
