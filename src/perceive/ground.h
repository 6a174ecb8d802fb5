/* A frame in metres that stays on the ground, with z down: where people, pads, hazards and searches
 * are kept. The camera is carried through it by the pictures where they have a map, else by
 * telemetry. Without a height it has a nominal one, and so holds places in the picture. */
#ifndef ALIGHT_PERCEIVE_GROUND_H
#define ALIGHT_PERCEIVE_GROUND_H

#include "perceive/fusion.h"
#include "perceive/sightings.h"

typedef struct {
    vec3 down; /* in the camera's frame */
    double sigma_rad;
} gravity;

/* view is NULL for a frame that has no place in the map. */
gravity ground_gravity(const frame_view *view, const alight_pose *pose);

typedef struct {
    const frame_view *view; /* or NULL */
    alight_why why_no_view;
    const alight_pose *pose;
    lens optics;
    fused_height height;
    double time_s;
    bool video;   /* so soon after the last frame that little has changed */
    bool landing; /* a site is held */
} ground_step;

/* How the main plane of the newest sheet is drawn toward the one before. */
typedef struct {
    int serial;
    double doubt; /* 1 keeps the normal before */
    vec3 before;
    vec3 at_m; /* the camera's place by telemetry, when that sheet came */
} plane_mend;

/* Start from zero. */
typedef struct {
    rigid ground_from_now, now_from_ground;
    vec3 below, normal; /* the main plane: its point under the camera, and its normal, with z 1 */
    lens optics;
    const frame_view *view; /* or NULL */
    double unit_m;          /* of the view's map */
    double time_s, step_s;
    double scale_share;   /* the deviation of all lengths */
    double floor_sigma_m; /* what carrying has added to the deviation of the height */
    double slack_m;       /* by which this frame's step may have missed */
    bool video;
    bool metric;   /* false: lengths are nominal */
    bool measured; /* lengths and gravity are no guess */
    bool carried;  /* the level of the ground is from earlier frames */
    bool afresh;   /* nothing that was placed before is still in its place */

    mat3 ned_from_now;
    vec3 position_m; /* of the camera in the poses' frame; any part may be NAN */
    double tilt_sigma_rad, yaw_sigma_rad;

    bool started;
    double blind_s, measured_s;
    alight_pose last_pose;
    int slot, serial; /* a sheet, and the last frame that had a place beside it */
    rigid sheet_from_then, ground_from_then;
    plane_mend mend;
} ground_frame;

void ground_advance(ground_frame *ground, const ground_step *step);

/* Only with a view. */
vec3 ground_from_key(const ground_frame *ground, vec3 point_key);
vec3 ground_to_key(const ground_frame *ground, vec3 point);

static inline vec3 ground_eye(const ground_frame *ground)
{
    return ground->ground_from_now.translation;
}

static inline double ground_distance(vec3 a, vec3 b)
{
    return sqrt(square(a.x - b.x) + square(a.y - b.y));
}

static inline bool ground_knows_north(const ground_frame *ground)
{
    return ground->yaw_sigma_rad < 0.5;
}

/* The most that true lengths are over this frame's, or the other way round. */
static inline double ground_stretch(const ground_frame *ground)
{
    return exp(INTERVAL_SIGMAS * ground->scale_share);
}

/* Whether what was placed with this deviation of scale is in the wrong place by today's. */
static inline bool ground_knows_better(const ground_frame *ground, double scale_share)
{
    return scale_share > fmax(2.0 * ground->scale_share, 0.08);
}

/* A point of a circle as seen from above, on a plane with this normal. */
static inline vec3 ground_around(vec3 centre, vec3 normal, double radius_m, double turns)
{
    vec3 along = {cos(2.0 * M_PI * turns), sin(2.0 * M_PI * turns), 0.0};
    along.z = -vec3_dot(normal, along) / normal.z;
    return vec3_step(centre, along, radius_m);
}

/* How far a point is above the main plane. */
static inline double ground_lift(const ground_frame *ground, vec3 point)
{
    return vec3_dot(ground->normal, vec3_sub(ground->below, point));
}

/* Where a ray meets the main plane. NAN if it points away. */
static inline vec3 ground_on_plane(const ground_frame *ground, vec3 origin, vec3 ray)
{
    const double along = ground_lift(ground, origin) / vec3_dot(ground->normal, ray);
    return vec3_step(origin, ray, along > 0.0 && along < INFINITY ? along : NAN);
}

/* Where a ray meets the level of a point. NAN if it points away. */
static inline vec3 ground_at_level_of(vec3 point, vec3 origin, vec3 ray)
{
    const double along = (point.z - origin.z) / ray.z;
    return vec3_step(origin, ray, along > 0.0 ? along : NAN);
}

/* A pixel's unit ray; and where that meets the newest relief that was measured there, or else the
 * main plane. Both may be NAN. */
vec3 ground_ray(const ground_frame *ground, vec2 pixel);
vec3 ground_meet(const ground_frame *ground, vec3 ray);

/* drift_m is the point's own deviation. */
alight_place ground_place(const ground_frame *ground, vec3 point, double drift_m);

/* Such a circle, in the picture. */
void ground_outline(const ground_frame *ground, vec3 centre, vec3 normal, double radius_m,
                    double outline_px[ALIGHT_OUTLINE_POINTS][2]);

#endif
