#include "base/least_squares.h"

#include "base/cholesky.h"
#include "base/dot.h"
#include "base/simd.h"
#include "base/vec.h"

#include <string.h>

enum { MATRIX_SIZE = FIT_MAX_PARAMETERS * FIT_MAX_PARAMETERS };

/* Fills the residuals and the square roots of their weights, and returns the cost. */
ALIGHT_VECTORISED static double evaluate(const fit_problem *problem, const double *parameters,
                                         double *restrict residuals, double *restrict weights)
{
    const int data_count = problem->data_count, count = data_count + problem->prior_count;
    const double per_scale = 1.0 / problem->outlier_scale, per_sigma = 1.0 / problem->data_sigma;
    ALIGHT_ALIGNED double weighted[FIT_MAX_RESIDUALS];
    ASSUME(data_count >= 0 && count >= data_count);
    problem->residuals(problem->context, parameters, residuals);
    for (int i = 0; i < data_count; i++) {
        weights[i] = per_sigma / (1.0 + square(residuals[i] * per_scale));
        weighted[i] = residuals[i] * weights[i] * per_sigma;
    }
    for (int i = data_count; i < count; i++) {
        weights[i] = 1.0;
        weighted[i] = residuals[i];
    }
    return dot(weighted, residuals, count);
}

ALIGHT_VECTORISED static void linearise(const fit_problem *problem, const double *parameters,
                                        const double *residuals, const double *weights,
                                        double *information, double *gradient)
{
    const int size = problem->parameter_count, count = problem->data_count + problem->prior_count;
    const double step = 1e-7;
    ALIGHT_ALIGNED double jacobian[FIT_MAX_PARAMETERS][FIT_MAX_RESIDUALS],
        weighted[FIT_MAX_RESIDUALS];
    double moved[FIT_MAX_PARAMETERS];
    for (int i = 0; i < count; i++)
        weighted[i] = residuals[i] * weights[i];
    for (int p = 0; p < size; p++) {
        memcpy(moved, parameters, size * sizeof *moved);
        moved[p] += step;
        problem->residuals(problem->context, moved, jacobian[p]);
        for (int i = 0; i < count; i++)
            jacobian[p][i] = (jacobian[p][i] - residuals[i]) * weights[i] * (1.0 / step);
        gradient[p] = dot(jacobian[p], weighted, count);
        for (int q = 0; q <= p; q++)
            information[p * size + q] = dot(jacobian[p], jacobian[q], count);
    }
}

double fit_minimise(const fit_problem *problem, double *parameters, int max_iterations)
{
    const int size = problem->parameter_count;
    ALIGHT_ALIGNED double residuals[FIT_MAX_RESIDUALS] = {0}, weights[FIT_MAX_RESIDUALS] = {0};
    double information[MATRIX_SIZE] = {0}, gradient[FIT_MAX_PARAMETERS] = {0};
    double cost = evaluate(problem, parameters, residuals, weights), damping = 1e-7;
    bool linearised = false;
    for (int iteration = 0; iteration < max_iterations; iteration++) {
        if (!linearised)
            linearise(problem, parameters, residuals, weights, information, gradient);
        linearised = true;
        double factor[MATRIX_SIZE], trial[FIT_MAX_PARAMETERS], trial_cost = INFINITY;
        memcpy(factor, information, sizeof factor);
        memcpy(trial, gradient, sizeof trial);
        for (int p = 0; p < size; p++)
            factor[p * size + p] *= 1.0 + damping;
        if (cholesky_factor(factor, size)) {
            cholesky_solve(factor, size, trial);
            for (int p = 0; p < size; p++)
                trial[p] = parameters[p] - trial[p];
            trial_cost = evaluate(problem, trial, residuals, weights);
        }
        if (!(trial_cost <= cost)) {
            damping *= 50.0;
            continue;
        }
        const bool converged = cost - trial_cost <= 2e-4 * cost;
        memcpy(parameters, trial, size * sizeof *trial);
        cost = trial_cost;
        damping *= 0.1;
        linearised = false;
        if (converged)
            break;
    }
    return cost;
}

bool fit_information_factor(const fit_problem *problem, const double *parameters, double *factor)
{
    ALIGHT_ALIGNED double residuals[FIT_MAX_RESIDUALS] = {0}, weights[FIT_MAX_RESIDUALS] = {0};
    double gradient[FIT_MAX_PARAMETERS];
    evaluate(problem, parameters, residuals, weights);
    linearise(problem, parameters, residuals, weights, factor, gradient);
    return cholesky_factor(factor, problem->parameter_count);
}
