/* Ties the chain of key pictures to the world: metres, gravity, north and position. */
#ifndef ALIGHT_MOTION_ALIGNMENT_H
#define ALIGHT_MOTION_ALIGNMENT_H

#include "motion/track_log.h"

/* Of the newest key. */
typedef struct {
    mat3 ned_from_key;
    bool has_tilt;          /* from telemetry */
    double position_m[3];   /* NAN for an axis that telemetry lacks, or without a scale */
    double metres_per_unit; /* NAN until telemetry has moved enough */
    double scale_sigma;     /* as a share */
    double tilt_sigma_rad, yaw_sigma_rad;
    double tilt_covariance[3]; /* of turns about north and east: xx, xy, yy */
    double lag_s, lag_sigma_s; /* by which positions are late */
    double bend, bend_sigma;   /* of the lens */
} alignment;

/* How many times its stated deviation each kind of telemetry has turned out to err; at least 1. */
typedef struct {
    double horizontal, vertical, tilt;
    double untold_tilt_rad; /* how far from level a body without an attitude may be */
    double tilt_bias_rad;   /* a further error that all attitudes may share */
} telemetry_doubt;

static inline double axis_doubt(const telemetry_doubt *doubt, int axis)
{
    return axis < 2 ? doubt->horizontal : doubt->vertical;
}

/* Telemetry wanders by its deviation in this time. */
#define DRIFT_TIME_S 60.0

/* Readings closer than this share their noise. */
#define READING_INTERVAL_S 0.1

/* Of a lens that nobody has measured. */
#define NOMINAL_BEND_SIGMA 0.08

enum { ALIGNMENT_UNKNOWNS = 7 * LOG_KEYS + 6 };

typedef struct {
    double information[ALIGNMENT_UNKNOWNS * ALIGNMENT_UNKNOWNS];
} alignment_memory;

/* `expected` is the doubt that earlier parts of the flight earned; *found is this log's. */
alignment alignment_solve(const track_log *keys, telemetry_doubt expected, alignment_memory *memory,
                          telemetry_doubt *found);

static inline vec3 alignment_down_key(const alignment *world)
{
    return mat3_row(world->ned_from_key, 2);
}

#endif
