/* Turns altitudes into heights above the ground, and refuses those that cannot be right. A GPS
 * altitude's zero is the ellipsoid, a geoid or a barometer's guess, and the file does not say
 * which. An error in it is the same for a whole flight, so flights are judged as a whole. */
#ifndef ALIGHT_DATASET_LABEL_DATUM_H
#define ALIGHT_DATASET_LABEL_DATUM_H

#include "dataset/label/dem.h"
#include "dataset/label/photos.h"
#include "dataset/notes.h"

typedef enum {
    DATUM_GPS,     /* the GPS altitude plus offset_m is on the elevation model's datum */
    DATUM_TAKEOFF, /* the model's height at the take-off point, plus the climb since */
    DATUM_MOTION   /* each flight's offset is what fits its motion heights */
} datum_kind;

typedef struct {
    datum_kind kind;
    double offset_m;
    geo_point takeoff;
    double takeoff_alt_m; /* the GPS altitude on the ground there, or NAN for the relative one */
} datum_choice;

/* Sets the ground under each photo, or refuses it. */
void datum_find_ground(photo_list *photos, elevation_model *dem);

/* Then sets each photo's height, or refuses it. Fails if the take-off point has no ground. */
alight_status datum_set_heights(photo_list *photos, elevation_model *dem, const datum_choice *datum,
                                dataset_notes *notes, alight_error *error);

#endif
