#include "evaluate/eval/decode.h"

alight_status truth_decode(const ground_truth *truth, int index, bool upright,
                           labelled_frame *frame, picture *pixels, alight_error *error)
{
    const dataset_image *image = &truth->set->images[index];
    pixels->full_size = true;
    if (!image->path) {
        REFUSE(error, "the picture is not there; give --images the folder that holds it");
        return file_blame(image->name, error);
    }
    if (labelled_frame_read(image, upright, frame, error) ||
        still_decode(image->path, &frame->header, true, pixels, error))
        return file_blame(image->path, error);
    return ALIGHT_OK;
}
