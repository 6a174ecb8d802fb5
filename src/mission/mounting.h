/* How a camera sits on a vehicle that is turned by hand, how late it is, and whether its focal
 * length is right: from the turns that the pictures show and those that the autopilot reports.
 *
 * camera turn = A * body turn, by least squares at each latency. A's rotation is the mount, and its
 * stretch across the view is the assumed focal length over the true one: a tilt is read from the
 * change of perspective, which travel over level ground does not cause.
 *
 * That stretch says little in an oblique view. So the mount, the focal length and the ground's
 * slope are then fitted to the homographies themselves, and the turns are read again with the
 * result. */
#ifndef ALIGHT_MISSION_MOUNTING_H
#define ALIGHT_MISSION_MOUNTING_H

#include "geometry/attitude.h"
#include "mission/spans.h"

typedef struct mounting mounting;

mounting *mounting_create(void);
void mounting_destroy(mounting *record);

/* Each in rising time. */
void mounting_add_attitude(mounting *record, double time_s, euler_angles attitude);
void mounting_add_span(mounting *record, const picture_span *span);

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
