/* What folding loses, kept in the ONNX file's training information, which runtimes ignore; and the
 * way back from such a file to the weights that were trained. */
#ifndef ALIGHT_TRAIN_EXPORT_UNFOLD_H
#define ALIGHT_TRAIN_EXPORT_UNFOLD_H

#include "input/files.h"
#include "train/export/draft.h"
#include "train/export/fold.h"

/* Borrows from both graphs. */
Onnx__TrainingInfoProto *unfold_describe(const draft *file, const graph *original,
                                         const folding *folded);

/* The original graph's tensors and the model's metadata as the bytes of a safetensors file; from an
 * int8 model, as rounded. NULL on failure, with a message that does not name the file. */
GBytes *unfold_model(byte_span onnx, alight_error *error);

#endif
