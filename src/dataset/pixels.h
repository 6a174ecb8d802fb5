/* A labelled picture's pixels. */
#ifndef ALIGHT_DATASET_PIXELS_H
#define ALIGHT_DATASET_PIXELS_H

#include "dataset/dataset.h"
#include "input/picture.h"

/* Decodes it into out->colour at full size, turned as its EXIF says, which is how it was labelled.
 * It may be a resized copy: see dataset_scale_box. The message names the picture. */
alight_status dataset_decode(const dataset_image *image, picture *out, alight_error *error);

/* From the labels' pixels to the decoded ones, or back. */
alight_box dataset_scale_box(const dataset_image *image, const alight_image *decoded,
                             alight_box box, bool back);

#endif
