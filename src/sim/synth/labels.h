/* Boxes, slopes and heights, from a film's truth. */
#ifndef ALIGHT_SIM_SYNTH_LABELS_H
#define ALIGHT_SIM_SYNTH_LABELS_H

#include "sim/render/film.h"
#include "sim/render/shot.h"
#include "sim/scene/scene.h"

/* The part of a surface, person, pad or flag that shows. */
typedef struct {
    int instance; /* the same in every frame of a world */
    const object_label *label;
    alight_box box; /* the picture's top left corner is 0, 0 */
    int area_px;
    bool truncated;            /* by the picture's edge */
    double slope_deg, depth_m; /* means over its pixels */
    vec2 centre_px;            /* like the box; NAN if it has none, or that is behind the camera */
} seen_object;

/* Fills an array of seen_object, in order of instance. */
void labels_find(const sim_scene *scene, const sim_shot *shot, const sim_film *film, GArray *seen);

typedef struct {
    double height_m;    /* above the bare ground or the water */
    double clearance_m; /* above whatever is straight below; INFINITY if nothing is */
    double pitch_deg, heading_deg, fov_deg;
} view_labels;

view_labels labels_of_view(const sim_scene *scene, const sim_shot *shot);

#endif
