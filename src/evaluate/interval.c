#include "evaluate/interval.h"

#include "run/scratch.h"

#include <glib.h>
#include <math.h>

#define NORMAL_975 1.959963984540054

/* Numbers the distinct values from 0, and returns how many there are. */
static int renumber(const int *values, int count, int *numbers)
{
    bool ascending = true;
    for (int i = 1; i < count && ascending; i++)
        ascending = values[i] >= values[i - 1];
    if (ascending) {
        int distinct = 0;
        for (int i = 0; i < count; i++) {
            distinct += i == 0 || values[i] != values[i - 1];
            numbers[i] = distinct - 1;
        }
        return distinct;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (int i = 0; i < count; i++) {
        const int *first = g_hash_table_lookup(seen, GINT_TO_POINTER(values[i]));
        numbers[i] = first ? *first : (int)g_hash_table_size(seen);
        if (!first)
            g_hash_table_insert(seen, GINT_TO_POINTER(values[i]), &numbers[i]);
    }
    return (int)g_hash_table_size(seen);
}

sampling_units units_choose(const int *pictures, const int *groups, int item_count)
{
    sampling_units units = {.of_item = g_new(int, item_count), .item_count = item_count};
    units.count = groups ? renumber(groups, item_count, units.of_item) : 0;
    units.are_groups = units.count >= UNITS_MIN_GROUPS;
    if (!units.are_groups)
        units.count = renumber(pictures, item_count, units.of_item);
    return units;
}

void units_clear(sampling_units *units)
{
    g_clear_pointer(&units->of_item, g_free);
}

/* Student's t at 97.5 %: a table, then Fisher's series (Abramowitz and Stegun 26.7.5). */
static double student_975(int freedom)
{
    static const double first[] = {12.7062, 4.3027, 3.1824, 2.7764, 2.5706};
    if (freedom <= (int)G_N_ELEMENTS(first))
        return first[freedom - 1];
    const double z = NORMAL_975, z2 = z * z, n = freedom;
    return z * (1 + (z2 + 1) / (4 * n) + ((5 * z2 + 16) * z2 + 3) / (96 * n * n) +
                (((3 * z2 + 19) * z2 + 17) * z2 - 15) / (384 * n * n * n));
}

static double half_width(const double *influence, const sampling_units *units)
{
    if (units->count < 2)
        return NAN;
    g_autofree double *sums = SCRATCH(double, units->count);
    for (int i = 0; i < units->item_count; i++)
        sums[units->of_item[i]] += influence[i];
    double squares = 0;
    for (int i = 0; i < units->count; i++)
        squares += sums[i] * sums[i];
    return student_975(units->count - 1) * sqrt(squares * units->count / (units->count - 1));
}

/* Wilson's interval for the number of independent trials that would scatter as much. */
estimate estimate_share(double share, const double *influence, double trials,
                        const sampling_units *units)
{
    const double half = half_width(influence, units), spread = share * (1 - share);
    if (isnan(half) || isnan(share))
        return (estimate){share, NAN, NAN};
    const double doubt =
        fmax(NORMAL_975 * NORMAL_975 / trials, spread > 1e-12 ? half * half / spread : 0);
    const double centre = (share + doubt / 2) / (1 + doubt);
    const double reach = sqrt(doubt * spread + doubt * doubt / 4) / (1 + doubt);
    return (estimate){share, fmin(fmax(centre - reach, 0), share),
                      fmax(fmin(centre + reach, 1), share)};
}

estimate estimate_positive(double value, const double *influence, const sampling_units *units)
{
    const double half = half_width(influence, units);
    const double factor = exp(value > 0 ? half / value : half);
    return (estimate){value, value / factor, value * factor};
}

estimate estimate_signed(double value, const double *influence, const sampling_units *units)
{
    const double half = half_width(influence, units);
    return (estimate){value, value - half, value + half};
}

estimate estimate_ratio(const int *hits, const int *trials, const sampling_units *units)
{
    double hit_count = 0, trial_count = 0;
    for (int i = 0; i < units->item_count; i++) {
        hit_count += hits[i];
        trial_count += trials[i];
    }
    if (trial_count == 0)
        return (estimate){NAN, NAN, NAN};
    const double share = hit_count / trial_count, weight = 1 / trial_count;
    g_autofree double *influence = SCRATCH(double, units->item_count);
    for (int i = 0; i < units->item_count; i++)
        influence[i] = (hits[i] - share * trials[i]) * weight;
    return estimate_share(share, influence, trial_count, units);
}
