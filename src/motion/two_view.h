/* The motion between two pictures, from the points that both show. "New" is the later camera. */
#ifndef ALIGHT_MOTION_TWO_VIEW_H
#define ALIGHT_MOTION_TWO_VIEW_H

#include "geometry/homography.h"
#include "geometry/lens.h"

/* One for each of the 6 parameters, and one toward a second solution that is not ruled out. */
enum { TWO_VIEW_VARIANTS = 7, TWO_VIEW_BEND_VARIANT = 5 /* the only one with another lens */ };

typedef struct {
    rigid old_from_new;
    double bend; /* of the lens */
} stereo;

typedef struct {
    stereo best;
    stereo variants[TWO_VIEW_VARIANTS]; /* independent errors of one standard deviation each */
    vec3 plane;                         /* the main one, in the new camera */
    double bend_sigma;
    double lens_tilt_sigma_rad; /* what a nominal focal length, or the shutter, may do to a slope */
    bool ambiguous;             /* the second solution is not ruled out */
    vec3 rival_plane;
    double lead; /* over it, in squared deviations */
} two_view;

typedef struct {
    vec3 down_old, down_new; /* gravity in each camera, by telemetry */
    double down_sigma_rad;   /* of their difference; NAN without telemetry */
    mat3 turn;               /* old_from_new, by the map's depths */
    double turn_sigma_rad;   /* NAN without it */
    vec3 plane_old;          /* the main plane so far, in the old camera; NAN if there is none */
    vec3 rival_old; /* the last pair's second solution, and its evidence against that, or 0 */
    double lead_old;
    double bend_sigma;
    bool hold_bend; /* keep the lens as it is, though its doubt still counts */
} two_view_priors;

/* pairs and the homography lead from old to new. The travel comes out with length 1. Marks the
 * pairs that fit by their inverse depth in the new camera, and the others by NAN. */
bool two_view_solve(const point_pairs *pairs, mat3 new_from_old, const lens *optics,
                    const two_view_priors *priors, two_view *out, double *inverse_depths);

/* Changes the unit of length: every distance is multiplied by factor. */
void two_view_rescale(two_view *view, double factor);

typedef struct {
    double tilt_rad;      /* of a plane through the points */
    double depth;         /* as a share of it */
    double depth_by_bend; /* the lens variant's part of that, with its sign */
} shape_sigma;

/* What the doubt in the motion and the lens does to points measured with it (new camera). */
shape_sigma two_view_shape_sigma(const two_view *view, const vec3 *points, int count);

#endif
