/* What one photo's tags, one subtitle or one row of a log say about the vehicle, and a series of
 * those in time. */
#ifndef ALIGHT_INPUT_READING_H
#define ALIGHT_INPUT_READING_H

#include "geometry/attitude.h"
#include <glib.h>

typedef enum {
    TIME_S,
    LAT_DEG,
    LON_DEG,
    NORTH_M,
    EAST_M,
    RELATIVE_ALT_M, /* a barometer or a local frame: up from any zero */
    ABSOLUTE_ALT_M, /* up from the sea or the ellipsoid */
    ROLL_DEG,       /* of the body */
    PITCH_DEG,
    YAW_DEG,
    GIMBAL_ROLL_DEG, /* of the camera against north-east-down; a pitch of -90 looks down */
    GIMBAL_PITCH_DEG,
    GIMBAL_YAW_DEG,
    HORIZONTAL_SIGMA_M,
    RELATIVE_ALT_SIGMA_M,
    ABSOLUTE_ALT_SIGMA_M,
    TILT_SIGMA_DEG,
    YAW_SIGMA_DEG,
    QUANTITY_COUNT
} quantity;

typedef struct {
    double of[QUANTITY_COUNT]; /* NAN where unknown */
} reading;

/* Typical deviations over the seconds between two views, in which a slow drift cancels. */
#define GPS_SIGMA_M 0.7
#define GPS_ALT_SIGMA_M 1.5
#define BAROMETER_SIGMA_M 0.3
#define GIMBAL_SIGMA_DEG 1.0
#define AIRFRAME_SIGMA_DEG 5.0 /* a camera strapped into a fixed wing */

#define READING_SAME_INSTANT_S 0.002 /* logs and containers round to milliseconds */

/* Readings further apart than this say nothing about the time between them. */
#define READING_MAX_GAP_S 2.5

/* Nothing measured, and the deviations of alight_pose_unknown(). */
reading reading_unknown(void);

/* Ignores what is off the globe, and the 0, 0 of a receiver without a fix. */
void reading_set_fix(reading *at, double lat_deg, double lon_deg);

/* Ignores a pitch of zero, which is also what a drone writes when it does not know. */
void reading_set_gimbal(reading *at, euler_angles gimbal);

/* For sorting a series. */
int reading_compare_time(const void *a, const void *b);

/* Whether a series in order of time has any reading from start_s to end_s, or around them. */
bool reading_overlaps(const GArray *series, double start_s, double end_s);

/* Interpolates a series in order of time, each quantity between the nearest readings that have it.
 * Never extrapolates. */
reading reading_at(const GArray *series, double time_s);

#endif
