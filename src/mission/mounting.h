/* How a camera sits on a vehicle that is turned by hand, how late it is, and whether its focal
 * length is right: from the turns that the pictures show and those that the autopilot reports.
 *
 * camera turn = A * body turn, by least squares at each latency. A's rotation is the mount, and its
 * stretch across the view is the given focal length over the true one: the scanner reads a tilt
 * from the change of perspective, which travel over the ground does not cause. */
#ifndef ALIGHT_MISSION_MOUNTING_H
#define ALIGHT_MISSION_MOUNTING_H

#include "geometry/attitude.h"

typedef struct mounting mounting;

mounting *mounting_create(void);
void mounting_destroy(mounting *record);

/* Each in rising time. The turn is the camera's since its last frame, in its own axes; or NAN. */
void mounting_add_attitude(mounting *record, double time_s, euler_angles attitude);
void mounting_add_frame(mounting *record, double time_s, vec3 turn_rad);

/* The body's axis, 0 to 2, that is yet to be turned about while the pictures follow; or -1. */
int mounting_lacking_axis(const mounting *record);

typedef struct {
    euler_angles mount;
    double latency_s;   /* from exposure to the frames' times */
    double focal_ratio; /* true over given */
    double unexplained; /* share of the pictures' turning, RMS; 1 if nothing fits */
} mounting_fit;

/* Needs every axis. */
mounting_fit mounting_solve(const mounting *record);

/* Between two mounts, and between their lines of sight. */
double mounting_gap_deg(euler_angles a, euler_angles b);
double mounting_view_gap_deg(euler_angles a, euler_angles b);

#endif
