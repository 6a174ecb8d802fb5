/* Scores slopes and heights. */
#ifndef ALIGHT_EVALUATE_VALUES_H
#define ALIGHT_EVALUATE_VALUES_H

#include "evaluate/interval.h"

typedef struct {
    double truth;
    double value;       /* NAN: unanswered */
    double sigma;       /* NAN: none stated */
    int picture, group; /* for the intervals; any numbering, and all 0 if there are no worlds */
} scored_value;

enum { VALUE_BOUNDS = 3 };
extern const double value_bounds[VALUE_BOUNDS]; /* 5, 2 and 1 */

typedef enum {
    SIGMAS_UNSTATED,
    SIGMAS_UNTESTED,
    SIGMAS_HOLD,
    SIGMAS_TOO_SMALL,
    SIGMAS_TOO_LARGE
} sigma_verdict;

typedef struct {
    int count, unanswered;
    estimate within[VALUE_BOUNDS];     /* shares of all: an unanswered one is outside */
    estimate mae, mse, rmse, r2, bias; /* of the answered */
    estimate relative_error;           /* mean of |error| / truth, where truth is above 0 */
    int stated;                        /* answers with a deviation */
    estimate within_sigma[2];          /* shares of those within one and two deviations */
    sigma_verdict sigmas;
    int unit_count; /* what the intervals rest on */
    bool units_are_groups;
} value_figures;

value_figures values_score(const scored_value *values, int count);

/* "unstated", "too few to tell", "hold", "too small" or "too large". */
const char *sigma_verdict_name(sigma_verdict verdict);

#endif
