/* The photos to label, and what is learned of each on the way to its height. */
#ifndef ALIGHT_DATASET_LABEL_PHOTOS_H
#define ALIGHT_DATASET_LABEL_PHOTOS_H

#include "dataset/staging.h"
#include "input/source.h"
#include "input/still.h"

/* Numbers are NAN until known. */
typedef struct {
    char *path;
    char *refusal; /* why it gets no label, and the fix; or NULL */
    still_header still;
    int flight;      /* photos of one flight are neighbours, and share an altitude datum */
    double focal_px; /* in its own pixels */
    double tilt_deg; /* from straight down */
    double ground_m; /* the elevation model's, under the camera */
    double motion_m, motion_sigma_m; /* height above the ground by parallax */
    double height_m;
    const char *checked_by; /* "motion", "take-off" or "nothing" */
} label_photo;

typedef struct {
    label_photo *items;
    int count;
} photo_list;

/* Reads the photos' metadata and no pixels. lens has the calibration, field of view and mount.
 * Fails only for what spoils every photo. Clear the list whatever the result. */
alight_status photos_read(const char *const *inputs, const source_options *lens, photo_list *photos,
                          alight_error *error);
void photos_clear(photo_list *photos);

/* Keeps the first reason. */
void photo_refuse(label_photo *photo, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the motion heights, where the photos overlap. Fails if asked to stop. */
alight_status photos_measure_motion(photo_list *photos, const source_options *lens,
                                    const staging *stage, alight_error *error);

#endif
