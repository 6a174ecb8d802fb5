/* A list of measurements and its statistics. A missing answer (NAN) counts as the worst. */
#ifndef ALIGHT_SUPPORT_FIGURES_H
#define ALIGHT_SUPPORT_FIGURES_H

enum { FIGURES_CAPACITY = 4096 };

typedef struct {
    int count;
    double ascending[FIGURES_CAPACITY];
} figures;

/* Aborts when the list is full. */
void figures_add(figures *list, double value);

/* Interpolated; a share of 0.5 gives the median. NAN for an empty list, as below. */
double figures_quantile(const figures *list, double share);

/* The percentage of values that are at most the limit. */
double figures_percent_within(const figures *list, double limit);

#endif
