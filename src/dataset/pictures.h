/* A dataset's picture as a network sees it, with its labels in that frame. Labelling tools show a
 * picture upright, turned as its EXIF says, and detectors and slope networks see it so. A height
 * network keeps to the sensor's axes, as the lens does. Messages do not name the picture. */
#ifndef ALIGHT_DATASET_PICTURES_H
#define ALIGHT_DATASET_PICTURES_H

#include "dataset/dataset.h"
#include "input/still.h"

#include <math.h>

typedef struct {
    still_header header;
    int labelled_width_px, labelled_height_px;
    int quarter_turns; /* clockwise, from the labels' frame to the decoded one */
} labelled_frame;

/* Reads no pixels; still_decode(image->path, &frame->header, ...) does. Refuses a picture that is
 * missing, or has another shape than its labels state. */
alight_status labelled_frame_read(const dataset_image *image, bool upright, labelled_frame *frame,
                                  alight_error *error);

/* A labelled box in the picture as it was decoded, at whatever size; and the way back. */
alight_box labelled_box_to_picture(const labelled_frame *frame, const alight_image *decoded,
                                   alight_box box);
alight_box labelled_box_from_picture(const labelled_frame *frame, const alight_image *decoded,
                                     alight_box box);

/* The height that goes with labelled_camera: adjusted_height_m, or else height_m, or NAN. */
double labelled_height_m(const dataset_image *image);

/* The lens, from the fields camera or fov_deg, from EXIF, or from ground_m_per_px. */
alight_status labelled_camera(const dataset_image *image, const labelled_frame *frame,
                              alight_camera *camera, alight_error *error);

/* How much higher a camera seems that is tilted from straight down: see label/copy.h. */
static inline double labelled_slant(double tilt_deg)
{
    return pow(cos(tilt_deg * G_PI / 180), -1.5);
}

#define LABELLED_MAX_TILT_DEG 20.0 /* up to which that is trusted */

#endif
