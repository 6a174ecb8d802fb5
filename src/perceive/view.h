/* One frame's outlook on the map: what every judgement of it starts from. */
#ifndef ALIGHT_PERCEIVE_VIEW_H
#define ALIGHT_PERCEIVE_VIEW_H

#include "motion/alignment.h"
#include "motion/changes.h"

/* A limit is kept if the interval of this many deviations each way is inside it. */
#define INTERVAL_SIGMAS 2.0

/* Past this share a deviation no longer describes the error, and nothing is said in metres. */
#define WORST_RELATIVE_SIGMA 0.25

/* Of ground that is not measured. */
#define UNSEEN_SLOPE_SIGMA 0.04

typedef struct {
    const alight_options *limits;
    const relief_map *map;
    const change_watch *changes;
    const alignment *world;
    rigid now_from_key;
    lens optics;            /* in the pixels that results are given in */
    double metres_per_unit; /* NAN while it is not known well enough to use */
    double time_s;
} frame_view;

static inline rigid view_now_from_sheet(const frame_view *view, const sheet *layer)
{
    return rigid_mul(view->now_from_key, layer->key_from_sheet);
}

static inline vec3 view_down_sheet(const frame_view *view, const sheet *layer)
{
    return mat3_apply(mat3_transpose(layer->key_from_sheet.rotation),
                      alignment_down_key(view->world));
}

static inline double level_distance(vec3 a, vec3 b, vec3 down)
{
    return vec3_norm(vec3_cross(vec3_sub(a, b), down));
}

static inline bool view_trusts(const frame_view *view, const sheet *layer)
{
    return layer->serial > 0 && view->time_s - layer->time_s <= view->limits->map_lifetime_s;
}

/* The level distance from a point to whatever has changed since the key picture. Close up, a few
 * changes are too small to be an obstacle, or too far apart to be one thing. Those within `excused`
 * do not count. */
double view_unchanged_room(const frame_view *view, vec3 point_key, double excused);

/* The focal length's deviation as a share; depth along the view errs by the same. A nominal one is
 * worth little on a lens that bends: its field of view may be meant with the distortion or without.
 */
static inline double lens_focal_sigma(const lens *optics)
{
    const alight_camera *camera = &optics->camera;
    const double edge = 0.5 * camera->width_px / camera->fx_px;
    const double bent = fabs(optics->bend) * edge * edge;
    return camera->calibrated ? 0.01 : hypot(hypot(0.03, bent), 0.15 * fmax(edge - 1.0, 0.0));
}

#endif
