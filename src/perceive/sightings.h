/* What the models, and the caller's own detector, see in one frame. */
#ifndef ALIGHT_PERCEIVE_SIGHTINGS_H
#define ALIGHT_PERCEIVE_SIGHTINGS_H

#include "base/vec.h"
#include <alight/model.h>

typedef enum { THING_PERSON, THING_PAD, THING_FLAG, THING_SURFACE, THING_OTHER } thing_kind;

thing_kind thing_of_class(const char *class_name);

typedef struct {
    alight_object object;
    vec2 centre_px;
    alight_guess slope_deg;
    double zoom; /* of its pass */
    int look;    /* sightings of one look are of different things */
    thing_kind kind;
    bool weak;         /* under the model's threshold */
    bool needs_letter; /* as in alight_model_info */
} sighting;

/* Over many close looks a person scores this at least once, and a bin or a shadow seldom does. */
#define PERSON_FAIR_SCORE 0.4

/* A part of the picture that was searched. */
typedef struct {
    alight_box region;
    double zoom;            /* the network's pixels for each of the camera's; 0 if not known */
    double least_person_px; /* INFINITY if it cannot rule people out */
} search_pass;

enum { MAX_PASSES = 3, HAZARD_VIEW_SIDE = 128 };

/* Cells that span the picture, each with the share of every kind, of 255. */
typedef struct {
    int columns, rows; /* 0 if no model knows hazards */
    uint8_t shares[HAZARD_VIEW_SIDE * HAZARD_VIEW_SIDE][ALIGHT_HAZARD_KINDS];
} hazard_view;

/* In the camera's pixels. */
typedef struct {
    sighting things[ALIGHT_MAX_OBJECTS]; /* people, then the rest, then weak people */
    sighting surfaces[ALIGHT_MAX_SURFACES];
    search_pass passes[MAX_PASSES];
    int thing_count, surface_count, pass_count;
    alight_guess height_m;
    hazard_view hazards;
} sightings;

void sightings_empty(sightings *seen);

/* With its centre in the middle of its box, and no slope. */
sighting sighting_of(alight_object object, int look);

/* Two looks' sightings of one thing become one. A full list drops anything before a person. */
void sightings_add(sightings *seen, sighting found);

/* Writes those that are not weak, and returns their number. */
int sightings_objects(const sightings *seen, alight_object objects[ALIGHT_MAX_OBJECTS]);

/* The sides of a box that lie on the edge of a region: left, top, right and bottom, from bit 0. */
unsigned box_cut_sides(alight_box box, alight_box region, double margin_px);

static inline alight_box camera_box(const alight_camera *camera)
{
    return (alight_box){0, 0, camera->width_px, camera->height_px};
}

static inline bool sighting_is_cut(const sighting *found, const alight_camera *camera)
{
    return box_cut_sides(found->object.box, camera_box(camera), 4.0) != 0;
}

/* A point, from shares of the way across a box and down it. */
static inline vec2 box_point(alight_box box, double across, double down)
{
    return (vec2){box.x_px - 0.5 + across * box.width_px, box.y_px - 0.5 + down * box.height_px};
}

#endif
