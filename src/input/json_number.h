/* A JSON number, correctly rounded, in a tenth of strtod's time. */
#ifndef ALIGHT_DATASET_JSON_NUMBER_H
#define ALIGHT_DATASET_JSON_NUMBER_H

/* Returns where it ends, or NULL if there is none at text. number may be NULL, to only check it. */
const char *json_number_read(const char *text, const char *end, double *number);

#endif
