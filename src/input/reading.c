#include "input/reading.h"

reading reading_unknown(void)
{
    const alight_pose usual = alight_pose_unknown();
    reading unknown;
    for (int i = 0; i < QUANTITY_COUNT; i++)
        unknown.of[i] = NAN;
    unknown.of[HORIZONTAL_SIGMA_M] = usual.horizontal_sigma_m;
    unknown.of[RELATIVE_ALT_SIGMA_M] = usual.vertical_sigma_m;
    unknown.of[ABSOLUTE_ALT_SIGMA_M] = GPS_ALT_SIGMA_M;
    unknown.of[TILT_SIGMA_DEG] = usual.tilt_sigma_deg;
    unknown.of[YAW_SIGMA_DEG] = usual.yaw_sigma_deg;
    return unknown;
}

void reading_set_fix(reading *at, double lat_deg, double lon_deg)
{
    const bool fixed =
        fabs(lat_deg) <= 90.0 && fabs(lon_deg) <= 180.0 && (lat_deg != 0.0 || lon_deg != 0.0);
    at->of[LAT_DEG] = fixed ? lat_deg : NAN;
    at->of[LON_DEG] = fixed ? lon_deg : NAN;
}

void reading_set_gimbal(reading *at, euler_angles gimbal)
{
    if (!(fabs(gimbal.pitch_deg) <= 180.0) || gimbal.pitch_deg == 0.0)
        return;
    if (!isfinite(gimbal.roll_deg))
        gimbal.roll_deg = 0.0;
    /* A gimbal a hair past the nadir reports roll and yaw turned by 180 degrees. The same rotation
     * with a pitch beyond -90 has no jump. */
    if (fabs(remainder(gimbal.roll_deg, 360.0)) > 90.0)
        gimbal = (euler_angles){gimbal.roll_deg + 180.0, -180.0 - gimbal.pitch_deg,
                                gimbal.yaw_deg + 180.0};
    at->of[GIMBAL_ROLL_DEG] = remainder(gimbal.roll_deg, 360.0);
    at->of[GIMBAL_PITCH_DEG] = gimbal.pitch_deg;
    at->of[GIMBAL_YAW_DEG] = remainder(gimbal.yaw_deg, 360.0);
    at->of[TILT_SIGMA_DEG] = GIMBAL_SIGMA_DEG;
}

int reading_compare_time(const void *a, const void *b)
{
    const double gap_s = ((const reading *)a)->of[TIME_S] - ((const reading *)b)->of[TIME_S];
    return (gap_s > 0.0) - (gap_s < 0.0);
}

bool reading_overlaps(const GArray *series, double start_s, double end_s)
{
    return series->len > 0 &&
           g_array_index(series, reading, 0).of[TIME_S] <= end_s + READING_SAME_INSTANT_S &&
           g_array_index(series, reading, series->len - 1).of[TIME_S] >=
               start_s - READING_SAME_INSTANT_S;
}

/* The first reading that has the quantity, going from index in the direction of step. */
static const reading *nearest_with(const GArray *series, int index, int step, quantity which,
                                   double time_s)
{
    for (; index >= 0 && index < (int)series->len; index += step) {
        const reading *at = &g_array_index(series, reading, index);
        if (fabs(at->of[TIME_S] - time_s) > READING_MAX_GAP_S)
            break;
        if (!isnan(at->of[which]))
            return at;
    }
    return NULL;
}

/* *slack_s2 is how far a straight line is off for each unit of acceleration. */
static double interpolate(const GArray *series, int next, quantity which, double time_s,
                          double *slack_s2)
{
    const reading *before = nearest_with(series, next - 1, -1, which, time_s);
    const reading *after = nearest_with(series, next, 1, which, time_s);
    const double since_s = before ? time_s - before->of[TIME_S] : INFINITY;
    const double until_s = after ? after->of[TIME_S] - time_s : INFINITY;
    if (!before || !after || since_s + until_s > READING_MAX_GAP_S) {
        const reading *nearer = since_s < until_s ? before : after;
        return nearer && fmin(since_s, until_s) <= READING_SAME_INSTANT_S ? nearer->of[which] : NAN;
    }
    *slack_s2 = 0.5 * since_s * until_s;
    const bool wraps = which == LON_DEG || (which >= ROLL_DEG && which <= GIMBAL_YAW_DEG);
    const double change = after->of[which] - before->of[which];
    const double share = since_s / (since_s + until_s);
    return wraps ? remainder(before->of[which] + share * remainder(change, 360.0), 360.0)
                 : before->of[which] + share * change;
}

reading reading_at(const GArray *series, double time_s)
{
    reading result = reading_unknown();
    if (isnan(time_s))
        return result;
    int next = 0;
    for (int end = (int)series->len; next < end;) {
        const int middle = next + (end - next) / 2;
        if (g_array_index(series, reading, middle).of[TIME_S] <= time_s)
            next = middle + 1;
        else
            end = middle;
    }
    double slack_s2[QUANTITY_COUNT] = {0};
    for (quantity which = LAT_DEG; which < QUANTITY_COUNT; which++) {
        const double value = interpolate(series, next, which, time_s, &slack_s2[which]);
        if (!isnan(value))
            result.of[which] = value;
    }
    const double acceleration_mps2 = 1.0, tilting_deg_per_s2 = 15.0; /* of ordinary flying */
    double *of = result.of;
    of[TIME_S] = time_s;
    of[HORIZONTAL_SIGMA_M] = hypot(of[HORIZONTAL_SIGMA_M],
                                   acceleration_mps2 * fmax(slack_s2[LAT_DEG], slack_s2[NORTH_M]));
    of[RELATIVE_ALT_SIGMA_M] =
        hypot(of[RELATIVE_ALT_SIGMA_M], acceleration_mps2 * slack_s2[RELATIVE_ALT_M]);
    of[TILT_SIGMA_DEG] = hypot(of[TILT_SIGMA_DEG], tilting_deg_per_s2 * slack_s2[PITCH_DEG]);
    return result;
}
