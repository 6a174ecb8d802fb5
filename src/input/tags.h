/* What a photo's EXIF and XMP say about its lens and its pose. Damaged metadata is left unknown. */
#ifndef ALIGHT_INPUT_TAGS_H
#define ALIGHT_INPUT_TAGS_H

#include "input/files.h"
#include "input/reading.h"

/* The JPEG comment of the simulator's pictures, which stays with them in any format of labels. */
#define TAGS_RENDERED "Rendered by Alight"

enum { DEWARP_NUMBERS = 12 };

/* Numbers are NAN where absent. */
typedef struct {
    char make[32], model[48];
    int orientation;                          /* 1 to 8; 0 if absent */
    double tagged_width_px, tagged_height_px; /* often the size before a resize */
    double original_width_px;                 /* a second record of it, which editors leave alone */
    double focal_mm, focal_35_mm, digital_zoom;
    double sensor_px_per_mm;
    /* DJI's, in the sensor's pixels */
    double design_focal_px, design_centre_x_px, design_centre_y_px;
    double dewarp[DEWARP_NUMBERS]; /* fx fy, cx cy from the centre, k1 k2 p1 p2 k3 k4 k5 k6 */
    bool dewarped;                 /* the camera has already taken the distortion out */
    bool rendered;                 /* it has TAGS_RENDERED */
    reading pose;                  /* its time is Unix time, taken as UTC where no zone is given */
} photo_tags;

photo_tags tags_unknown(void);

/* tiff starts at the byte order mark: an EXIF block, or a whole TIFF file. */
void tags_read_exif(photo_tags *tags, byte_span tiff);

/* Call after tags_read_exif: XMP is the finer where both speak. */
void tags_read_xmp(photo_tags *tags, byte_span packet);

/* The lens of a picture of this size. Refuses to guess. */
alight_status tags_camera(const photo_tags *tags, int width_px, int height_px,
                          alight_camera *camera, alight_error *error);

#endif
