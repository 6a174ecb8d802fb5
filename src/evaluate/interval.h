/* Figures with 95 % confidence intervals. Labels of one picture or world are not independent, so
 * a variance is taken between such units: the infinitesimal jackknife, which is what resampling the
 * units converges to, at the cost of one pass and without random numbers. */
#ifndef ALIGHT_EVALUATE_INTERVAL_H
#define ALIGHT_EVALUATE_INTERVAL_H

#include <stdbool.h>

/* NAN where there is nothing to tell it from. */
typedef struct {
    double value, low, high;
} estimate;

/* Which unit each of some items belongs to. */
typedef struct {
    int *of_item; /* 0 to count - 1 */
    int item_count, count;
    bool are_groups; /* else pictures */
} sampling_units;

enum { UNITS_MIN_GROUPS = 5 };

/* The items' groups if there are enough of them, else their pictures. Either is any numbering;
 * groups may be NULL. */
sampling_units units_choose(const int *pictures, const int *groups, int item_count);
void units_clear(sampling_units *units);

/* influence is the figure's derivative by each item's weight. A share is 0 to 1, and is never taken
 * to be surer than that of `trials` independent ones. */
estimate estimate_share(double share, const double *influence, double trials,
                        const sampling_units *units);

/* A figure above 0 whose error grows with it, such as a mean squared error. */
estimate estimate_positive(double value, const double *influence, const sampling_units *units);

estimate estimate_signed(double value, const double *influence, const sampling_units *units);

/* The sum of hits over the sum of trials, each given per item. */
estimate estimate_ratio(const int *hits, const int *trials, const sampling_units *units);

#endif
