#include "mission/fields.h"

#include <limits.h>
#include <math.h>
#include <string.h>

json_t *fields_number_json(double value)
{
    if (isinf(value))
        return json_string(value > 0.0 ? "inf" : "-inf");
    return isnan(value) ? json_null() : json_real(value);
}

json_t *fields_rounded_json(double value)
{
    return fields_number_json(round(1000.0 * value) / 1000.0);
}

double field_number(const alight_field *field, const void *values)
{
    const void *at = (const char *)values + field->offset;
    if (field->type == ALIGHT_FIELD_DOUBLE)
        return *(const double *)at;
    return field->type == ALIGHT_FIELD_INT ? *(const int *)at : *(const bool *)at;
}

static json_t *field_json(const alight_field *field, const void *values)
{
    const double value = field_number(field, values);
    return field->type == ALIGHT_FIELD_DOUBLE ? fields_number_json(value)
                                              : json_integer((json_int_t)value);
}

json_t *fields_names_json(const alight_field *fields)
{
    json_t *names = json_array();
    for (; fields->name; fields++)
        json_array_append_new(names, json_string(fields->name));
    return names;
}

json_t *fields_array_json(const alight_field *fields, const void *values)
{
    json_t *array = json_array();
    for (; fields->name; fields++)
        json_array_append_new(array, field_json(fields, values));
    return array;
}

json_t *fields_object_json(const alight_field *fields, const void *values)
{
    json_t *object = json_object();
    for (; fields->name; fields++)
        json_object_set_new(object, fields->name, field_json(fields, values));
    return object;
}

const alight_field *fields_find(const alight_field *fields, const char *name)
{
    for (; name && fields->name; fields++)
        if (strcmp(fields->name, name) == 0)
            return fields;
    return NULL;
}

static bool read_number(const json_t *value, double *number)
{
    const char *text = json_string_value(value);
    if (text) {
        *number = *text == '-' ? -INFINITY : INFINITY;
        return strcmp(text + (*text == '-'), "inf") == 0;
    }
    *number = json_is_null(value) ? NAN : json_number_value(value);
    return json_is_null(value) || json_is_number(value);
}

bool field_set(const alight_field *field, const json_t *value, void *values)
{
    void *at = (char *)values + field->offset;
    double number = NAN;
    if (!read_number(value, &number))
        return false;
    if (field->type == ALIGHT_FIELD_DOUBLE)
        *(double *)at = number;
    else if (!(fabs(number) <= INT_MAX) || number != floor(number))
        return false;
    else if (field->type == ALIGHT_FIELD_INT)
        *(int *)at = (int)number;
    else
        *(bool *)at = number != 0.0;
    return true;
}
