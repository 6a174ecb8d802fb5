#ifndef ALIGHT_DATASET_LABEL_COPY_JPEG_H
#define ALIGHT_DATASET_LABEL_COPY_JPEG_H

#include "dataset/label/copy.h"

/* Replaces *file by a JPEG whose GPSAltitude is the adjusted height, and whose lens tags are the
 * reference camera's. It has no position, so nothing takes that label for an altitude. */
alight_status copy_encode(const alight_image *copy, const copy_plan *plan, GString *file,
                          alight_error *error);

#endif
