#include "guide/poses.h"

#include "guide/options.h"

static const double closest_s = 0.005; /* so that the ring spans over two seconds */
static const double widest_gap_s = 0.35, farthest_ahead_s = 0.15;

/* Of an ordinary GPS autopilot, over the seconds that a landing takes. */
static const double horizontal_sigma_m = 0.3, vertical_sigma_m = 0.25;
static const double tilt_sigma_deg = 0.8, yaw_sigma_deg = 3.0;

static const pose_sample *sample_at(const pose_series *series, long index)
{
    return &series->samples[index % POSE_SAMPLES];
}

static void add(pose_series *series, pose_sample sample)
{
    double sum = sample.time_s;
    for (int i = 0; i < POSE_VALUES; i++)
        sum += sample.values[i];
    if (isfinite(sum) &&
        (series->count == 0 ||
         sample.time_s >= sample_at(series, series->count - 1)->time_s + closest_s))
        series->samples[series->count++ % POSE_SAMPLES] = sample;
}

void poses_add(pose_history *history, const alight_vehicle *v, euler_angles mount)
{
    if (v->resets != history->resets)
        history->attitudes.count = history->positions.count = 0;
    history->resets = v->resets;
    add(&history->attitudes, (pose_sample){v->attitude_time_s,
                                           {v->roll_deg, v->pitch_deg, v->yaw_deg, mount.roll_deg,
                                            mount.pitch_deg, mount.yaw_deg}});
    add(&history->positions, (pose_sample){v->position_time_s, {v->north_m, v->east_m, v->down_m}});
}

/* Along the line through the two samples around a time, or the last two. Values repeat after
 * `period`, which may be infinite. */
static pose_sample interpolate(const pose_series *series, double time_s, double period)
{
    pose_sample out = {time_s, {NAN, NAN, NAN, NAN, NAN, NAN}};
    long low = series->count > POSE_SAMPLES ? series->count - POSE_SAMPLES : 0;
    long high = series->count - 1;
    if (high <= low || !(time_s >= sample_at(series, low)->time_s) ||
        time_s > sample_at(series, high)->time_s + farthest_ahead_s)
        return out;
    while (high - low > 1) {
        const long middle = (low + high) / 2;
        *(sample_at(series, middle)->time_s <= time_s ? &low : &high) = middle;
    }
    const pose_sample *a = sample_at(series, low), *b = sample_at(series, high);
    const double gap_s = b->time_s - a->time_s;
    for (int i = 0; gap_s <= widest_gap_s && i < POSE_VALUES; i++)
        out.values[i] = remainder(a->values[i] + remainder(b->values[i] - a->values[i], period) *
                                                     (time_s - a->time_s) / gap_s,
                                  period);
    return out;
}

alight_pose poses_at(const pose_history *history, const alight_guide_options *options,
                     double time_s)
{
    const pose_sample turn = interpolate(&history->attitudes, time_s, 360.0);
    const pose_sample place = interpolate(&history->positions, time_s, INFINITY);
    const euler_angles attitude = {turn.values[0], turn.values[1], turn.values[2]};
    const vec3 lens_m = mat3_apply(attitude_from_euler(attitude), options_lens_m(options));
    return (alight_pose){.time_s = time_s,
                         .north_m = place.values[0] + lens_m.x,
                         .east_m = place.values[1] + lens_m.y,
                         .down_m = place.values[2] + lens_m.z,
                         .roll_deg = attitude.roll_deg,
                         .pitch_deg = attitude.pitch_deg,
                         .yaw_deg = attitude.yaw_deg,
                         .mount_roll_deg = turn.values[3],
                         .mount_pitch_deg = turn.values[4],
                         .mount_yaw_deg = turn.values[5],
                         .horizontal_sigma_m = horizontal_sigma_m,
                         .vertical_sigma_m = vertical_sigma_m,
                         .tilt_sigma_deg = tilt_sigma_deg,
                         .yaw_sigma_deg = yaw_sigma_deg};
}
