#include "evaluate/values.h"

#include "run/scratch.h"

#include <glib.h>
#include <math.h>

const double value_bounds[VALUE_BOUNDS] = {5, 2, 1};

/* Of a normal distribution. */
#define WITHIN_ONE_SIGMA 0.6827
#define WITHIN_TWO_SIGMAS 0.9545

/* So that 30.1 against 29.1 is within 1, as it is on paper. */
#define ROUNDING 1e-9

typedef struct {
    const scored_value *values;
    int count;
    sampling_units units;
    double *terms; /* one for each value; NAN where it has no part in a figure */
    int used;
} value_sums;

typedef double value_term(const scored_value *value, double parameter);

static double term_error(const scored_value *value, double unused)
{
    (void)unused;
    return value->value - value->truth;
}

static double term_power(const scored_value *value, double power)
{
    return pow(fabs(value->value - value->truth), power);
}

static double term_relative(const scored_value *value, double least)
{
    return value->truth > least ? fabs(value->value - value->truth) / value->truth : NAN;
}

static double term_within(const scored_value *value, double bound)
{
    return fabs(value->value - value->truth) <= bound + ROUNDING;
}

static double term_within_sigmas(const scored_value *value, double sigmas)
{
    return isnan(value->value + value->sigma) ? NAN : term_within(value, sigmas * value->sigma);
}

static double term_truth(const scored_value *value, double unused)
{
    (void)unused;
    return isnan(value->value) ? NAN : value->truth;
}

/* The mean of a term. Leaves each value's influence on it in sums->terms. */
static double mean(value_sums *sums, value_term *term, double parameter)
{
    double total = 0;
    sums->used = 0;
    for (int i = 0; i < sums->count; i++) {
        sums->terms[i] = term(&sums->values[i], parameter);
        total += isnan(sums->terms[i]) ? 0 : sums->terms[i];
        sums->used += !isnan(sums->terms[i]);
    }
    const double result = sums->used ? total / sums->used : NAN;
    for (int i = 0; i < sums->count; i++)
        sums->terms[i] = isnan(sums->terms[i]) ? 0 : (sums->terms[i] - result) / sums->used;
    return result;
}

static estimate mean_share(value_sums *sums, value_term *term, double parameter)
{
    const double share = mean(sums, term, parameter);
    return estimate_share(share, sums->terms, sums->used, &sums->units);
}

static estimate mean_size(value_sums *sums, value_term *term, double parameter)
{
    const double size = mean(sums, term, parameter);
    return sums->used > 1 ? estimate_positive(size, sums->terms, &sums->units)
                          : (estimate){size, NAN, NAN};
}

/* 1 - MSE / variance. */
static estimate determination(value_sums *sums, double mse)
{
    const double centre = mean(sums, term_truth, 0);
    double squares = 0;
    for (int i = 0; i < sums->count; i++)
        squares += pow(sums->terms[i] * sums->used, 2);
    if (!(squares > 1e-20 * centre * centre * sums->used))
        return (estimate){NAN, NAN, NAN};
    const double unexplained = mse * sums->used / squares;
    for (int i = 0; i < sums->count; i++) {
        const scored_value *value = &sums->values[i];
        const double excess = term_power(value, 2) - unexplained * pow(value->truth - centre, 2);
        sums->terms[i] = isnan(excess) ? 0 : excess / squares;
    }
    const estimate ratio = estimate_positive(unexplained, sums->terms, &sums->units);
    return (estimate){1 - ratio.value, 1 - ratio.high, 1 - ratio.low};
}

/* Limits are kept by two deviations, so that share comes first. Errors with heavy tails fill the
 * first deviation too well, so only both shares together show deviations to be too large. */
static sigma_verdict judge_sigmas(const value_figures *figures)
{
    const estimate *one = &figures->within_sigma[0], *two = &figures->within_sigma[1];
    if (figures->stated == 0)
        return SIGMAS_UNSTATED;
    if (two->high < WITHIN_TWO_SIGMAS)
        return SIGMAS_TOO_SMALL;
    if (one->low > WITHIN_ONE_SIGMA && two->value > WITHIN_TWO_SIGMAS)
        return SIGMAS_TOO_LARGE;
    return two->low >= 0.8 ? SIGMAS_HOLD : SIGMAS_UNTESTED;
}

value_figures values_score(const scored_value *values, int count)
{
    g_autofree int *pictures = SCRATCH(int, count), *groups = SCRATCH(int, count);
    g_autofree double *terms = SCRATCH(double, count);
    value_figures figures = {.count = count};
    for (int i = 0; i < count; i++) {
        pictures[i] = values[i].picture;
        groups[i] = values[i].group;
        figures.unanswered += isnan(values[i].value) != 0;
    }
    value_sums sums = {values, count, units_choose(pictures, groups, count), terms, 0};
    for (int i = 0; i < VALUE_BOUNDS; i++)
        figures.within[i] = mean_share(&sums, term_within, value_bounds[i]);
    figures.mae = mean_size(&sums, term_power, 1);
    figures.mse = mean_size(&sums, term_power, 2);
    figures.rmse =
        (estimate){sqrt(figures.mse.value), sqrt(figures.mse.low), sqrt(figures.mse.high)};
    figures.r2 = determination(&sums, figures.mse.value);
    figures.relative_error = mean_size(&sums, term_relative, 0);
    const double bias = mean(&sums, term_error, 0);
    figures.bias =
        sums.used > 1 ? estimate_signed(bias, terms, &sums.units) : (estimate){bias, NAN, NAN};
    for (int i = 0; i < 2; i++)
        figures.within_sigma[i] = mean_share(&sums, term_within_sigmas, i + 1);
    figures.stated = sums.used;
    figures.sigmas = judge_sigmas(&figures);
    figures.unit_count = sums.units.count;
    figures.units_are_groups = sums.units.are_groups;
    units_clear(&sums.units);
    return figures;
}

const char *sigma_verdict_name(sigma_verdict verdict)
{
    static const char *const names[] = {"unstated", "too few to tell", "hold", "too small",
                                        "too large"};
    return names[verdict];
}
