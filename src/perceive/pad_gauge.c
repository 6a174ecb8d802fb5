#include "perceive/pad_gauge.h"

static const double vast_m2 = 1e6;
static const double least_descent_share = 0.015; /* the pattern's own drift in size */

void gauge_read(gauge_readings *readings, double spread, estimate height_m)
{
    const double share = height_m.sigma / height_m.value;
    if (!(height_m.value > 0.0 && share > 0.0 && isfinite(share)))
        return;
    readings->least_share = readings->weight > 0.0 ? fmin(readings->least_share, share) : share;
    readings->weight += pow(share, -4.0);
    readings->weighted_log_m += pow(share, -4.0) * log(spread * height_m.value);
}

/* The camera is at down_m - radius_m / spread. */
void gauge_descend(pad_gauge *g, double spread, const alight_pose *pose, double step_s)
{
    if (isnan(pose->down_m) || !(step_s > 0.0))
        return;
    if (!g->started) {
        g->started = true;
        g->down_m = pose->down_m;
        g->down_m2 = g->radius_m2 = vast_m2;
    }
    const double sigma_m2 = square(pose->vertical_sigma_m), by_radius = -1.0 / spread;
    g->down_m2 += sigma_m2 * step_s / DRIFT_TIME_S;
    const double with_down = g->down_m2 + by_radius * g->both_m2;
    const double with_radius = g->both_m2 + by_radius * g->radius_m2;
    const double variance = with_down + by_radius * with_radius +
                            sigma_m2 * fmax(READING_INTERVAL_S / step_s, 1.0) +
                            square(least_descent_share * by_radius * g->radius_m);
    const double miss_m = pose->down_m - g->down_m - by_radius * g->radius_m;
    if (square(miss_m) > square(5.0) * variance) { /* telemetry has taken a new zero */
        g->down_m2 += vast_m2;
        return;
    }
    g->down_m += with_down * miss_m / variance;
    g->radius_m += with_radius * miss_m / variance;
    g->down_m2 -= with_down * with_down / variance;
    g->both_m2 -= with_down * with_radius / variance;
    g->radius_m2 -= with_radius * with_radius / variance;
}

estimate gauge_radius_by_m(const gauge_readings *readings)
{
    const double radius_m =
        readings->weight > 0.0 ? exp(readings->weighted_log_m / readings->weight) : NAN;
    return (estimate){radius_m, radius_m * readings->least_share};
}

estimate gauge_radius_m(const pad_gauge *gauge)
{
    const estimate by_descent = {
        gauge->radius_m, hypot(sqrt(gauge->radius_m2), least_descent_share * gauge->radius_m)};
    const estimate all[] = {gauge_radius_by_m(&gauge->by_size),
                            gauge_radius_by_m(&gauge->by_ground), by_descent};
    gauge_readings joined = {0};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i].sigma < WORST_RELATIVE_SIGMA * all[i].value)
            gauge_read(&joined, 1.0, all[i]);
    estimate radius_m = gauge_radius_by_m(&joined);
    /* A pad may be of another size than was said. */
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        const double apart_m = fabs(all[i].value - radius_m.value);
        if (all[i].sigma < WORST_RELATIVE_SIGMA * all[i].value &&
            apart_m > 3.0 * hypot(all[i].sigma, radius_m.sigma))
            radius_m.sigma = apart_m / INTERVAL_SIGMAS;
    }
    return radius_m;
}
