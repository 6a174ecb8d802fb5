/* Flies a camera through a scene, and feeds the public API its pictures with noisy telemetry. */
#ifndef ALIGHT_SUPPORT_TRIAL_H
#define ALIGHT_SUPPORT_TRIAL_H

#include "render.h"

typedef struct {
    bool no_horizontal, no_vertical, no_tilt, no_yaw;
    double position_noise_m;   /* on each axis, new in every frame */
    double attitude_noise_deg; /* on each axis, new in every frame */
    double attitude_bias_deg;  /* on each axis, drawn once */
    bool default_sigmas;       /* the scanner is not told how large these errors are */
    double yaw_lie_deg;
    xyz origin_m; /* the world's origin in the telemetry's frame */
} trial_telemetry;

typedef struct {
    uint32_t seed;
    alight_camera lens;   /* the true one */
    alight_camera camera; /* what the scanner is told */
    int shrink;           /* pictures are this much smaller than the camera */
    bool colour;
    double noise_grey;
    double exposure_change; /* the gain swings by this share */
    double wobble_deg;      /* the true attitude swings by this much */
    trial_telemetry telemetry;
    alight_options options;
    alight_pose start; /* true */
} trial_setup;

typedef enum {
    PICTURE_LIVE,
    PICTURE_FROZEN,       /* the last one again, byte for byte */
    PICTURE_FROZEN_NOISY, /* the last view again, with new sensor noise */
    PICTURE_BLURRED,
    PICTURE_BLACK
} trial_picture;

/* Even motion, with a frame at the end of each step. */
typedef struct {
    int frames;
    double seconds;
    xyz move_m;
    double turn_deg;
    trial_picture picture;
} trial_leg;

typedef struct {
    trial_setup setup; /* its telemetry may be changed between frames */
    const scene *world;
    alight_scanner *scanner;
    renderer *painter;
    uint32_t dice;
    xyz attitude_bias_deg;
    alight_pose course; /* the true pose without the wobble */
    /* Of the latest frame: */
    alight_pose truth, pictured;
    alight_frame frame;
    alight_result result;
    alight_error error;
} trial;

/* A calibrated 640x480 camera with a 70 degree view, height_m over the world's origin and facing
 * north, with 0.1 m and 0.3 degrees of noise. The telemetry's zero is far from the ground. No
 * model runs. */
trial_setup trial_defaults(uint32_t seed, double height_m);

/* Borrows the world. Aborts if the options are refused. */
trial trial_open(const scene *world, const trial_setup *setup);
void trial_close(trial *run);

/* Moves by one of the leg's steps and fills run->frame. */
void trial_advance(trial *run, const trial_leg *leg);
/* Gives run->frame to the scanner. */
alight_status trial_scan(trial *run);

/* Straight down from the camera to whatever is there. */
double trial_true_height_m(const trial *run);

#endif
