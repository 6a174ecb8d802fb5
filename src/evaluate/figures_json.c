#include "evaluate/figures_json.h"

#include <glib.h>
#include <math.h>

json_t *figure_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *figures_json(const double *values, int count)
{
    json_t *array = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(array, figure_json(values[i]));
    return array;
}

void estimate_put_json(json_t *object, const char *key, estimate figure)
{
    g_autofree char *interval_key = g_strconcat(key, "_interval", NULL);
    json_object_set_new(object, key, figure_json(figure.value));
    json_object_set_new(object, interval_key,
                        isnan(figure.low) ? json_null()
                                          : figures_json((double[]){figure.low, figure.high}, 2));
}
