#ifndef ALIGHT_BASE_STATISTICS_H
#define ALIGHT_BASE_STATISTICS_H

/* The value with `share` of the others below it. Reorders values; count is at least 1. */
double quantile(double *values, int count, double share);

/* A standard deviation that ignores outliers: 1.48 times the median distance from the median.
 * Overwrites values. */
double robust_sigma(double *values, int count, double *median);

/* The deviation along the worst direction of a 2x2 covariance. */
double worst_sigma(double xx, double xy, double yy);

#endif
