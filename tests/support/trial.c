#include "trial.h"
#include "dice.h"
#include "trace.h"
#include <stdlib.h>

trial_setup trial_defaults(uint32_t seed, double height_m)
{
    const alight_camera camera = optics_pinhole(640, 480, 70);
    alight_options options = alight_options_defaults();
    options.builtin_model = false;
    return (trial_setup){
        .seed = seed,
        .lens = camera,
        .camera = camera,
        .shrink = 1,
        .noise_grey = 2,
        .exposure_change = 0.1,
        .wobble_deg = 2,
        .telemetry = {.position_noise_m = 0.1,
                      .attitude_noise_deg = 0.3,
                      .origin_m = {130, -75, -57}},
        .options = options,
        .start = {.down_m = -height_m},
    };
}

static xyz noise(uint32_t *dice, double sigma)
{
    const double x = dice_normal(dice, sigma);
    const double y = dice_normal(dice, sigma);
    return (xyz){x, y, dice_normal(dice, sigma)};
}

trial trial_open(const scene *world, const trial_setup *setup)
{
    trial run = {.setup = *setup,
                 .world = world,
                 .painter = render_create(&setup->lens, setup->shrink),
                 .dice = dice_mix(setup->seed ^ 0x51ed270bU),
                 .course = setup->start,
                 .pictured = setup->start};
    run.attitude_bias_deg = noise(&run.dice, setup->telemetry.attitude_bias_deg);
    if (alight_scanner_create(&setup->options, &run.scanner, NULL) != ALIGHT_OK)
        abort();
    return run;
}

void trial_close(trial *run)
{
    alight_scanner_destroy(run->scanner);
    render_destroy(run->painter);
}

/* -1 to 1, smooth in time, with a phase of its own for each seed and rate. */
static double swing(const trial *run, double rate_radps)
{
    return sin(rate_radps * (run->course.time_s + run->setup.seed % 1000));
}

static alight_pose report_pose(trial *run)
{
    const trial_telemetry *link = &run->setup.telemetry;
    const alight_pose *truth = &run->truth;
    const xyz off_m = xyz_along(link->origin_m, noise(&run->dice, link->position_noise_m), 1);
    const xyz off_deg =
        xyz_along(run->attitude_bias_deg, noise(&run->dice, link->attitude_noise_deg), 1);
    alight_pose pose = alight_pose_unknown();
    pose.time_s = truth->time_s;
    pose.mount_roll_deg = truth->mount_roll_deg;
    pose.mount_pitch_deg = truth->mount_pitch_deg;
    pose.mount_yaw_deg = truth->mount_yaw_deg;
    if (!link->no_horizontal) {
        pose.north_m = truth->north_m + off_m.x;
        pose.east_m = truth->east_m + off_m.y;
    }
    if (!link->no_vertical)
        pose.down_m = truth->down_m + off_m.z;
    if (!link->no_tilt) {
        pose.roll_deg = truth->roll_deg + off_deg.x;
        pose.pitch_deg = truth->pitch_deg + off_deg.y;
    }
    if (!link->no_yaw)
        pose.yaw_deg = remainder(truth->yaw_deg + off_deg.z + link->yaw_lie_deg, 360);
    if (!link->default_sigmas) {
        pose.horizontal_sigma_m = pose.vertical_sigma_m = link->position_noise_m;
        pose.tilt_sigma_deg = pose.yaw_sigma_deg =
            hypot(link->attitude_noise_deg, link->attitude_bias_deg);
    }
    return pose;
}

static alight_image take_picture(trial *run, trial_picture kind)
{
    if (kind == PICTURE_FROZEN && run->frame.image.pixels)
        return run->frame.image;
    render_exposure exposure = {.seed = run->dice,
                                .gain = kind == PICTURE_BLACK ? 0 : 1,
                                .noise_grey = run->setup.noise_grey};
    if (kind != PICTURE_FROZEN_NOISY) {
        run->pictured = run->truth;
        exposure.gain *= 1 + run->setup.exposure_change * swing(run, 0.9);
    }
    const alight_image grey = render_frame(run->painter, run->world, &run->pictured, exposure);
    if (kind == PICTURE_BLURRED)
        render_smear(run->painter, grey.width_px / 16);
    return run->setup.colour ? render_in_colour(run->painter) : grey;
}

void trial_advance(trial *run, const trial_leg *leg)
{
    run->course.time_s += leg->seconds / leg->frames;
    run->course.north_m += leg->move_m.x / leg->frames;
    run->course.east_m += leg->move_m.y / leg->frames;
    run->course.down_m += leg->move_m.z / leg->frames;
    run->course.yaw_deg += leg->turn_deg / leg->frames;
    run->truth = run->course;
    run->truth.roll_deg += run->setup.wobble_deg * swing(run, 2.3);
    run->truth.pitch_deg += run->setup.wobble_deg * swing(run, 1.7);
    run->truth.yaw_deg += run->setup.wobble_deg * swing(run, 0.7);
    run->frame.camera = run->setup.camera;
    run->frame.pose = report_pose(run);
    run->frame.image = take_picture(run, leg->picture);
}

alight_status trial_scan(trial *run)
{
    return alight_scanner_scan(run->scanner, &run->frame, &run->result, &run->error);
}

double trial_true_height_m(const trial *run)
{
    const xyz camera_m = {run->truth.north_m, run->truth.east_m, run->truth.down_m};
    return trace_ray(run->world, camera_m, (xyz){0, 0, 1}).point_m.z - camera_m.z;
}
