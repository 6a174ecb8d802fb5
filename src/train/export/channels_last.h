/* Forms of three layers that work on bytes with the channels last, which is how runtimes hold an
 * int8 network's maps. Their transposes cancel against the runtime's own. All are standard ONNX. */
#ifndef ALIGHT_TRAIN_EXPORT_CHANNELS_LAST_H
#define ALIGHT_TRAIN_EXPORT_CHANNELS_LAST_H

#include "train/export/draft.h"

const char *to_channels_last(const draft *file, const char *map);
const char *to_channels_first(const draft *file, const char *map);

/* Integer kernels want their input channels in fours, and a picture has three. Where patches of
 * side_px do not overlap, each of their rows can be read as one pixel of 3 * side_px channels, for
 * a filter of side_px by 1. The picture's channels are last; both results have them first. */
const char *patch_rows_of_picture(const draft *file, const char *picture, int side_px);
const char *patch_rows_of_weights(const draft *file, const char *weights, int side_px);

/* Nearest-neighbour enlargement by copying whole pixels and rows; Resize takes each byte alone. */
const char *repeated_pixels(const draft *file, const char *map, int channels, int factor);

/* A float 1x1 convolution of a map whose channels are last. The result has them first. */
const char *pointwise_product(const draft *file, const char *map, const char *weights,
                              const char *biases);

#endif
