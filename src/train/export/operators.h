/* A folded graph's nodes as ONNX operators. */
#ifndef ALIGHT_TRAIN_EXPORT_OPERATORS_H
#define ALIGHT_TRAIN_EXPORT_OPERATORS_H

#include "train/export/draft.h"
#include "train/export/quantise.h"

/* The first with LayerNormalization, and the file version that came with it. */
enum { OPERATORS_OPSET = 17, OPERATORS_IR_VERSION = 8 };

/* A filter's weights keep their tensor's name. As int8, NAME + this holds each channel's step. */
#define OPERATORS_STEPS_SUFFIX ":steps"

/* Writes operators from the inputs' names to the outputs'. plan is NULL for float32; otherwise an
 * integer layer is its float operator between DequantizeLinear and QuantizeLinear, which runtimes
 * fuse. takes_bytes is as in export_options. The draft borrows the graph's names and values. */
void operators_write(const draft *file, const graph *net, const node_plan *plan, bool takes_bytes);

draft_shape operators_tensor_shape(const graph_tensor *tensor);

#endif
