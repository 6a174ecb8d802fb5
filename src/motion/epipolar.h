/* Fits one motion to the points of two pictures, by their Sampson distance from the epipolar lines.
 * It assumes nothing about the shape of the ground. */
#ifndef ALIGHT_MOTION_EPIPOLAR_H
#define ALIGHT_MOTION_EPIPOLAR_H

#include "base/least_squares.h"
#include "motion/two_view.h"

/* The turn (3), the direction of travel (2) and the lens's bend; the priors' residuals. */
enum { EPIPOLAR_PARAMETERS = 6, MOTION_PRIORS = 6, EPIPOLAR_PRIORS = MOTION_PRIORS + 4 };

typedef struct {
    point_pairs bent; /* with the lens's bend put back, so that another can be tried */
    const two_view_priors *priors;
    double focal_px, bend;
} epipolar_task;

typedef struct {
    const epipolar_task *task;
    plane_motion start;
    double bend_sigma, parameters[EPIPOLAR_PARAMETERS];
    stereo motion;
    vec3 plane;
    double noise_px;
    int inliers;
    double misses_px[MAX_POINT_PAIRS + EPIPOLAR_PRIORS];
    double
        inverse_depths[MAX_POINT_PAIRS]; /* in the new camera; NAN for a pair that does not fit */
} epipolar_fit;

/* Refines a start, which leads from the new camera to the old. */
void epipolar_refine(const epipolar_task *task, plane_motion start, epipolar_fit *out);

/* Takes a start as it is, and judges the pairs at the given noise. */
void epipolar_accept(const epipolar_task *task, plane_motion start, double noise_px,
                     epipolar_fit *out);

/* What telemetry and the map hold against the motion, in squared deviations. */
double epipolar_prior_cost(const epipolar_fit *fit);

/* The motion moved by `deviations` along each of its independent errors; only the last changes the
 * lens. False if the points leave it open. */
bool epipolar_variants(epipolar_fit *fit, double deviations, stereo variants[EPIPOLAR_PARAMETERS]);

/* Inverse depth in the new camera. *weight is the square of the parallax that one unit of it makes:
 * nothing at the point that the camera moves toward. */
double epipolar_triangulate(rigid old_from_new, vec2 old, vec2 new, double *weight);

#endif
