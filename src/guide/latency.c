/* Each guess, 10 ms apart, is charged for the difference between the two turns. Over flat ground a
 * slide looks much like a turn, but changes slowly, so only the change of that difference from
 * frame to frame counts. The charge is Cauchy's, which a bad match cannot dominate. A camera that
 * does not sway says nothing, and the first guess stays. */
#include "guide/latency.h"

#include "geometry/attitude.h"
#include "geometry/rigid.h"

static const double spacing_s = 0.01, noise_rad = 0.002, memory_s = 30.0;
static const double longest_step_s = 0.5;

static double guess_s(int index)
{
    return LATENCY_LONGEST_S - spacing_s * (LATENCY_GUESSES - 1 - index);
}

void latency_start(latency_meter *meter, const alight_guide_options *options)
{
    *meter = (latency_meter){
        .latency_s = options->latency_s, .sigma_s = options->latency_sigma_s, .stamp_s = NAN};
}

static void weigh(latency_meter *meter, const alight_guide_options *options)
{
    double costs[LATENCY_GUESSES], least = INFINITY, total = 0.0, mean_s = 0.0, square_s2 = 0.0;
    for (int i = 0; i < LATENCY_GUESSES; i++) {
        costs[i] = meter->guesses[i].cost +
                   0.5 * square((guess_s(i) - options->latency_s) / options->latency_sigma_s);
        least = costs[i] < least ? costs[i] : least; /* fmin crashes GCC 12 for Arm */
    }
    for (int i = 0; i < LATENCY_GUESSES; i++) {
        const double weight = exp(least - costs[i]);
        total += weight;
        mean_s += weight * guess_s(i);
        square_s2 += weight * square(guess_s(i));
    }
    meter->latency_s = mean_s / total;
    meter->sigma_s =
        sqrt(fmax(square_s2 / total - square(meter->latency_s), 0.0) + square(0.5 * spacing_s));
}

void latency_add(latency_meter *meter, const pose_history *history,
                 const alight_guide_options *options, double stamp_s, vec3 turn_rad)
{
    const double step_s = stamp_s - meter->stamp_s;
    meter->stamp_s = stamp_s;
    if (options->latency_sigma_s == 0.0)
        return;
    double charges[LATENCY_GUESSES], sum = 0.0;
    int known = 0;
    for (int i = 0; i < LATENCY_GUESSES; i++) {
        const alight_pose pose = poses_at(history, options, stamp_s - guess_s(i));
        const mat3 now =
            mat3_scale(attitude_ned_from_camera(&pose), isnan(pose.roll_deg) ? NAN : 1);
        const vec3 told_rad =
            rotation_to_vector(mat3_mul(mat3_transpose(meter->guesses[i].ned_from_camera), now));
        const vec3 misfit_radps =
            vec3_scale(vec3_sub(turn_rad, told_rad),
                       step_s < longest_step_s && !isnan(pose.roll_deg) ? 1.0 / step_s : NAN);
        const vec3 change =
            vec3_scale(vec3_sub(misfit_radps, meter->guesses[i].misfit_radps), step_s / noise_rad);
        charges[i] = log1p(vec3_dot(change, change));
        meter->guesses[i].ned_from_camera = now;
        meter->guesses[i].misfit_radps = misfit_radps;
        known += isfinite(charges[i]) != 0;
        sum += isfinite(charges[i]) ? charges[i] : 0.0;
    }
    if (known < LATENCY_GUESSES / 2)
        return;
    /* A guess that the history does not reach is charged the mean. */
    for (int i = 0; i < LATENCY_GUESSES; i++)
        meter->guesses[i].cost = meter->guesses[i].cost * (1.0 - step_s / memory_s) +
                                 (isfinite(charges[i]) ? charges[i] : sum / known);
    weigh(meter, options);
}
