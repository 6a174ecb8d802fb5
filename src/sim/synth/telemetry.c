#include "sim/synth/telemetry.h"

#include "geometry/attitude.h"

autopilot autopilot_random(const telemetry_noise *noise, random_stream *random)
{
    autopilot pilot = {.noise = *noise, .jitter = random_fork(random, 0)};
    for (int k = 0; k < 3; k++) {
        pilot.position[k] = drift_random(random, k < 2 ? 30 : 20, 600);
        pilot.attitude[k] = drift_random(random, k < 2 ? 3 : 30, 600);
    }
    return pilot;
}

alight_pose pose_from_camera(rigid world_from_camera, double time_s)
{
    const mat3 ned_from_world = {{{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}};
    alight_pose pose = alight_pose_unknown();
    const mat3 camera_from_body = mat3_transpose(attitude_ned_from_camera(&pose));
    const euler_angles angles = attitude_to_euler(
        mat3_mul(ned_from_world, mat3_mul(world_from_camera.rotation, camera_from_body)));
    const vec3 position = mat3_apply(ned_from_world, world_from_camera.translation);
    pose.time_s = time_s;
    pose.north_m = position.x;
    pose.east_m = position.y;
    pose.down_m = position.z;
    pose.roll_deg = angles.roll_deg;
    pose.pitch_deg = angles.pitch_deg;
    pose.yaw_deg = angles.yaw_deg;
    pose.horizontal_sigma_m = pose.vertical_sigma_m = 0.01;
    pose.tilt_sigma_deg = pose.yaw_sigma_deg = 0.01;
    return pose;
}

/* A filter's error is mostly drift; `white` is the share that is new in each report. */
static vec3 error_at(const drift signals[3], double time_s, double white, random_stream *random)
{
    double error[3];
    for (int k = 0; k < 3; k++)
        error[k] =
            random_normal(random, sqrt(1 - white * white) * drift_at(&signals[k], time_s), white);
    return (vec3){error[0], error[1], error[2]};
}

alight_pose autopilot_report(const autopilot *pilot, const flight_plan *plan, long frame)
{
    const telemetry_noise *noise = &pilot->noise;
    random_stream random = random_fork(&pilot->jitter, (uint64_t)frame);
    const double time_s = frame / plan->options.frames_per_s;
    rigid believed =
        flight_pose(plan, time_s - noise->latency_s * random_uniform(&random, 0.8, 1.2));
    const vec3 shift = error_at(pilot->position, time_s, 0.02, &random);
    const vec3 turn = error_at(pilot->attitude, time_s, 0.1, &random);
    believed.translation = vec3_add(believed.translation, (vec3){shift.x * noise->horizontal_m,
                                                                 shift.y * noise->horizontal_m,
                                                                 shift.z * noise->vertical_m});
    const vec3 turn_deg = {turn.x * noise->tilt_deg, turn.y * noise->tilt_deg,
                           turn.z * noise->yaw_deg};
    believed.rotation =
        mat3_mul(rotation_from_vector(vec3_scale(turn_deg, RAD_PER_DEG)), believed.rotation);
    alight_pose pose = pose_from_camera(believed, time_s);
    pose.horizontal_sigma_m = fmax(pose.horizontal_sigma_m, noise->horizontal_m);
    pose.vertical_sigma_m = fmax(pose.vertical_sigma_m, noise->vertical_m);
    pose.tilt_sigma_deg = fmax(pose.tilt_sigma_deg, noise->tilt_deg);
    pose.yaw_sigma_deg = fmax(pose.yaw_sigma_deg, noise->yaw_deg);
    return pose;
}
