#include "dataset/pixels.h"

#include "input/still.h"

#include <math.h>

static alight_status decode(const dataset_image *image, picture *out, alight_error *error)
{
    if (!image->path)
        return REFUSE(error, "the picture is not there; give --images the folder that holds it");
    still_header header;
    if (still_read_header(image->path, &header, error))
        return ALIGHT_BAD_INPUT;
    still_turn_upright(&header);
    out->full_size = out->no_grey = true;
    if (still_decode(image->path, &header, true, out, error))
        return ALIGHT_BAD_INPUT;
    const alight_image *found = &out->colour.image;
    if (image->width_px && image->height_px &&
        fabs(log((double)found->width_px * image->height_px / found->height_px / image->width_px)) >
            0.02)
        return REFUSE(error,
                      "the picture is %dx%d, and its labels are for %dx%d; give the one that was "
                      "labelled, not a turned or cropped copy",
                      found->width_px, found->height_px, image->width_px, image->height_px);
    return ALIGHT_OK;
}

alight_status dataset_decode(const dataset_image *image, picture *out, alight_error *error)
{
    return decode(image, out, error) ? file_blame(image->path ? image->path : image->name, error)
                                     : ALIGHT_OK;
}

alight_box dataset_scale_box(const dataset_image *image, const alight_image *decoded,
                             alight_box box, bool back)
{
    if (!image->width_px || !image->height_px)
        return box;
    const double x = pow((double)decoded->width_px / image->width_px, back ? -1 : 1);
    const double y = pow((double)decoded->height_px / image->height_px, back ? -1 : 1);
    return (alight_box){box.x_px * x, box.y_px * y, box.width_px * x, box.height_px * y};
}
