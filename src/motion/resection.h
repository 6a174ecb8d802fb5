/* Where a camera is, from points whose depth is known. */
#ifndef ALIGHT_MOTION_RESECTION_H
#define ALIGHT_MOTION_RESECTION_H

#include "geometry/homography.h"

/* now_from_key as a rigid motion, from the homography of a known plane. */
rigid resection_by_plane(mat3 now_from_key, vec3 plane_key);

/* pairs lead from the key camera, in which the inverse depths are, to the camera sought. plane_key
 * and the homography give the first guess. False unless most of the points agree. */
bool resection_solve(const point_pairs *pairs, const double *inverse_depths, mat3 now_from_key,
                     vec3 plane_key, double focal_px, rigid *key_from_now);

#endif
