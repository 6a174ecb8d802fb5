/* A pad's true radius, from all that a flight shows of it. With its size in the picture, that is
 * the range. */
#ifndef ALIGHT_PERCEIVE_PAD_GAUGE_H
#define ALIGHT_PERCEIVE_PAD_GAUGE_H

#include "perceive/verdict.h"

/* Readings of one kind err alike, so the best count most and many are no surer than the best. */
typedef struct {
    double weight, weighted_log_m, least_share;
} gauge_readings;

/* Start from zero. */
typedef struct {
    gauge_readings by_size, by_ground;
    /* By how it grows as telemetry comes down: a Kalman filter of its level and its radius. */
    bool started;
    double down_m, radius_m, down_m2, both_m2, radius_m2;
} pad_gauge;

/* `spread` is its radius over the camera's height above it, and height_m a measure of that. */
void gauge_read(gauge_readings *readings, double spread, estimate height_m);

void gauge_descend(pad_gauge *gauge, double spread, const alight_pose *pose, double step_s);

/* NAN if they have nothing. */
estimate gauge_radius_by_m(const gauge_readings *readings);
estimate gauge_radius_m(const pad_gauge *gauge);

#endif
