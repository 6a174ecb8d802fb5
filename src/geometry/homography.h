/* The map between two views of one plane, in ideal coordinates. */
#ifndef ALIGHT_GEOMETRY_HOMOGRAPHY_H
#define ALIGHT_GEOMETRY_HOMOGRAPHY_H

#include "geometry/rigid.h"

#include <stdbool.h>

enum { MAX_POINT_PAIRS = 640 };

/* The same points in two views, as separate arrays so that loops over them vectorise. */
typedef struct {
    int count;
    double from_x[MAX_POINT_PAIRS], from_y[MAX_POINT_PAIRS];
    double to_x[MAX_POINT_PAIRS], to_y[MAX_POINT_PAIRS];
} point_pairs;

/* Does nothing once the list is full. */
void point_pairs_add(point_pairs *pairs, vec2 from, vec2 to);

static inline vec2 homography_apply(mat3 to_from_from, vec2 point)
{
    return vec3_project(mat3_apply(to_from_from, vec2_ray(point)));
}

/* Moves a guess, good to about start_tolerance, onto the plane that most pairs lie on. */
mat3 homography_refine(const point_pairs *pairs, mat3 guess, double start_tolerance,
                       double end_tolerance);

int homography_count_inliers(const point_pairs *pairs, mat3 to_from_from, double tolerance);

/* The camera's travel as a share of its distance from the plane; 0 for a pure turn. */
double homography_parallax(mat3 to_from_from);

typedef struct {
    rigid to_from_from; /* the translation has length 1 */
    vec3 plane;         /* in the `from` camera */
} plane_motion;

/* The two motions that explain a homography with the point `seen` in front of the `from` camera
 * (Ma, Soatto, Kosecka and Sastry, "An Invitation to 3-D Vision", 5.3). False for a pure turn. */
bool homography_decompose(mat3 to_from_from, vec2 seen, plane_motion motions[2]);

#endif
