/* One turned, zoomed and resized copy of a photo's middle, and the label that goes with it.
 *
 * A pixel of a photo taken straight down from h spans h / f of ground, where f is the focal length
 * in pixels: focal_mm * width_px / sensor_width_mm. A copy that shows `side` of those pixels spans
 * h * side / f. The reference camera's crop spans as much from
 *
 *     adjusted = h * (f_reference / f) * (side / crop),
 *
 * so copies with equal ground in each pixel have equal labels, whatever took them. A camera tilted
 * by t sees level ground 1 / cos t further away, and foreshortened by cos t along one axis: a
 * pixel's ground area grows by cos^-3 t, and the label by its root. */
#ifndef ALIGHT_DATASET_LABEL_COPY_H
#define ALIGHT_DATASET_LABEL_COPY_H

#include "dataset/label/photos.h"

/* The DJI Mavic 2 Pro: a 10.26 mm lens, and 5472 pixels across 13.2 mm. */
#define REFERENCE_FOCAL_PX (10.26 * 5472 / 13.2)

typedef struct {
    int crop_px, size_px;
    double reference_focal_px;
    bool nearest; /* take one pixel of the photo for each of the copy, instead of their mean */
} copy_recipe;

typedef struct {
    double rotation_deg; /* the picture turns anticlockwise */
    double zoom;         /* the share of the crop that is shown, up to 1 */
    double side_px;      /* of the square that is shown, in the photo's pixels */
    double ground_m_per_px, adjusted_height_m;
} copy_plan;

/* Of a square whose side is 1. */
double copy_turned_width(double rotation_deg);

/* The crop shrinks to what fits inside the photo when turned. */
copy_plan copy_plan_for(const label_photo *photo, const copy_recipe *recipe, double rotation_deg,
                        double zoom);

/* photo is RGB at full size. */
void copy_render(const alight_image *photo, const copy_recipe *recipe, const copy_plan *plan,
                 pixel_buffer *out);

#endif
