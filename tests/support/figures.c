#include "figures.h"
#include <math.h>
#include <stdlib.h>

void figures_add(figures *list, double value)
{
    if (list->count == FIGURES_CAPACITY)
        abort();
    if (isnan(value))
        value = INFINITY;
    int slot = list->count++;
    for (; slot > 0 && list->ascending[slot - 1] > value; slot--)
        list->ascending[slot] = list->ascending[slot - 1];
    list->ascending[slot] = value;
}

double figures_quantile(const figures *list, double share)
{
    if (list->count == 0)
        return NAN;
    const double rank = share * (list->count - 1);
    const double below = list->ascending[(int)floor(rank)];
    const double above = list->ascending[(int)ceil(rank)];
    return isinf(above) ? above : below + (above - below) * (rank - floor(rank));
}

double figures_percent_within(const figures *list, double limit)
{
    int within = 0;
    while (within < list->count && list->ascending[within] <= limit)
        within++;
    return list->count ? 100.0 * within / list->count : NAN;
}
