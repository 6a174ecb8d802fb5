/* A Kalman filter of place and creep in the level plane, and a lag in height. */
#include "guide/follower.h"

#include "guide/level.h"

static const double centre_sigma_m = 0.008, bearing_sigma_rad = 0.012, range_sigma_share = 0.06;
static const double remembered_sigma_m = 0.03, sudden_share = 0.15;
/* After one second. Errors of attitude and range wander too, and more so from far away. */
static const double wander_m = 0.015, wander_rad = 0.01, creep_wander_mps = 0.006;
static const double first_creep_mps = 0.03, most_creep_mps = 0.15, longest_creep_s = 3.0;
static const double height_lag_s = 0.25, doubting_lag_s = 2.0, stray_sigmas = 6.0;
enum { MOST_STRAYS = 2 };

static double sighting_variance_m2(vec3 offset_m)
{
    return square(centre_sigma_m) + square(bearing_sigma_rad * vec3_norm(offset_m)) +
           square(range_sigma_share * level_length(level_of(offset_m)));
}

follower follower_start(vec3 point_m, vec3 camera_m, double time_s)
{
    return (follower){.point_m = point_m,
                      .time_s = time_s,
                      .variance_m2 = sighting_variance_m2(vec3_sub(point_m, camera_m)),
                      .creep_variance_m2ps2 = square(first_creep_mps)};
}

vec3 follower_point_m(const follower *f, double time_s)
{
    return vec3_step(f->point_m, (vec3){f->creep_mps.x, f->creep_mps.y, 0},
                     between(time_s - f->time_s, 0.0, longest_creep_s));
}

void follower_see(follower *f, vec3 point_m, vec3 camera_m, double time_s, bool shown)
{
    const vec3 offset_m = vec3_sub(point_m, camera_m), expected_m = follower_point_m(f, time_s);
    const double step_s = fmax(time_s - f->time_s, 0.0);
    const double covariance = f->covariance_m2ps + step_s * f->creep_variance_m2ps2;
    const double variance = f->variance_m2 + step_s * (f->covariance_m2ps + covariance) +
                            step_s * (square(wander_m) + square(wander_rad * vec3_norm(offset_m)));
    const double total =
        variance + sighting_variance_m2(offset_m) + (shown ? 0.0 : square(remembered_sigma_m));
    const vec3 surprise_m = vec3_sub(point_m, expected_m);
    const bool strays = level_length(level_of(surprise_m)) > stray_sigmas * sqrt(total);
    if (!shown && (strays || surprise_m.z > sudden_share * fabs(offset_m.z)))
        return;
    /* Ground that suddenly seems much further is not sunk toward at once. */
    const bool sinks = surprise_m.z > sudden_share * (expected_m.z - camera_m.z);
    if (strays) {
        if (++f->strays > MOST_STRAYS)
            *f = follower_start((vec3){point_m.x, point_m.y, sinks ? expected_m.z : point_m.z},
                                camera_m, time_s);
        return;
    }
    const double lag_s = sinks ? doubting_lag_s : height_lag_s;
    const double gain = variance / total, creep_gain = covariance / total;
    *f = (follower){
        .point_m = {expected_m.x + gain * surprise_m.x, expected_m.y + gain * surprise_m.y,
                    expected_m.z + surprise_m.z * step_s / (step_s + lag_s)},
        .creep_mps = level_within(
            vec2_add(f->creep_mps, vec2_scale(level_of(surprise_m), creep_gain)), most_creep_mps),
        .time_s = time_s,
        .variance_m2 = (1.0 - gain) * variance,
        .covariance_m2ps = (1.0 - gain) * covariance,
        .creep_variance_m2ps2 =
            f->creep_variance_m2ps2 + step_s * square(creep_wander_mps) - creep_gain * covariance};
}
