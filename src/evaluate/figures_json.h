/* Scores as JSON. Each returns a new reference, or adds to an object. Unknown is null. */
#ifndef ALIGHT_EVALUATE_FIGURES_JSON_H
#define ALIGHT_EVALUATE_FIGURES_JSON_H

#include "evaluate/interval.h"

#include <jansson.h>

json_t *figure_json(double value);
json_t *figures_json(const double *values, int count);

/* "KEY": value, "KEY_interval": [low, high] */
void estimate_put_json(json_t *object, const char *key, estimate figure);

#endif
