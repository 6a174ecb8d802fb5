#include "base/cholesky.h"
#include "base/least_squares.h"
#include "base/statistics.h"
#include "checks.h"

static void quantiles_of_a_shuffle_with_ties(void **state)
{
    (void)state;
    for (int percent = 0; percent < 100; percent += 7) {
        double values[200];
        for (int i = 0; i < 200; i++)
            values[i] = floor(i * 73 % 200 / 2.0); /* 0 to 99, each twice */
        assert_near(quantile(values, 200, (percent + 0.25) / 100), percent, 0);
    }
}

static void outliers_leave_the_robust_sigma_alone(void **state)
{
    (void)state;
    double values[] = {9, 10, 11, 8, 12, 1e9, -1e9}, median = 0;
    assert_near(robust_sigma(values, 7, &median), 2 * 1.4826, 1e-9);
    assert_near(median, 10, 0);
    assert_near(worst_sigma(5, 4, 5), 3, 1e-12); /* eigenvalues 9 and 1 */
}

static void a_banded_system_and_an_indefinite_one(void **state)
{
    (void)state;
    double banded[] = {2, 0, 0, 0, -1, 2, 0, 0, 0, -1, 2, 0, 0, 0, -1, 2};
    double vector[] = {0, 0, 0, 5};
    assert_true(cholesky_factor(banded, 4));
    cholesky_solve(banded, 4, vector);
    for (int i = 0; i < 4; i++)
        assert_near(vector[i], i + 1, 1e-12);
    double indefinite[] = {1, 0, 2, 1};
    assert_false(cholesky_factor(indefinite, 2));
}

enum { SAMPLES = 50 };

/* Against 2 * exp(-0.5 * x), with every fifth sample ruined. */
static void decay_misses(const void *context, const double *p, double *out)
{
    (void)context;
    for (int i = 0; i < SAMPLES; i++)
        out[i] = p[0] * exp(p[1] * 0.1 * i) - (i % 5 ? 2 * exp(-0.05 * i) : 40);
}

static void a_fit_passes_over_outliers(void **state)
{
    (void)state;
    const fit_problem problem = {decay_misses, NULL, 2, SAMPLES, 0, 0.5, 0.1};
    double parameters[] = {1.6, -0.3};
    fit_minimise(&problem, parameters, 30);
    assert_near(parameters[0], 2, 2e-3);
    assert_near(parameters[1], -0.5, 2e-3);
}

static void constant_misses(const void *context, const double *p, double *out)
{
    (void)context;
    for (int i = 0; i < SAMPLES; i++)
        out[i] = p[0];
}

static void the_deviation_of_a_mean(void **state)
{
    (void)state;
    const fit_problem problem = {constant_misses, NULL, 1, SAMPLES, 0, 1, 0.2};
    double factor = 0, error = 1;
    assert_true(fit_information_factor(&problem, (double[]){0}, &factor));
    cholesky_back_substitute(&factor, 1, &error);
    assert_near(error, 0.2 / sqrt(SAMPLES), 1e-6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_of_a_shuffle_with_ties),
        cmocka_unit_test(outliers_leave_the_robust_sigma_alone),
        cmocka_unit_test(a_banded_system_and_an_indefinite_one),
        cmocka_unit_test(a_fit_passes_over_outliers),
        cmocka_unit_test(the_deviation_of_a_mean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
