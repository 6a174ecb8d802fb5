/* Robust non-linear least squares for a handful of parameters. */
#ifndef ALIGHT_BASE_LEAST_SQUARES_H
#define ALIGHT_BASE_LEAST_SQUARES_H

#include <stdbool.h>

enum { FIT_MAX_PARAMETERS = 8, FIT_MAX_RESIDUALS = 1296 };

typedef struct {
    /* Writes the data residuals and then the priors' residuals, which are in deviations. */
    void (*residuals)(const void *context, const double *parameters, double *out);
    const void *context;
    int parameter_count, data_count, prior_count;
    double outlier_scale; /* data residuals well past this stop counting (Geman-McClure) */
    double data_sigma;    /* weighs the data against the priors */
} fit_problem;

/* Levenberg-Marquardt with forward differences; parameters should be of order 1 or less. Returns
 * the final cost, a sum of squared deviations. */
double fit_minimise(const fit_problem *problem, double *parameters, int max_iterations);

/* The Cholesky factor of the information matrix at these parameters. False if they are not fixed
 * by the residuals. */
bool fit_information_factor(const fit_problem *problem, const double *parameters, double *factor);

#endif
