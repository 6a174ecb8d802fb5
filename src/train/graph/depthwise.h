/* Depthwise convolution on the CPU, with its gradients put to libtorch in shapes that it has fast
 * kernels for. It has none for a stride, a kernel over 3 wide or a map smaller than the kernel, and
 * then takes a hundred times as long. */
#ifndef ALIGHT_TRAIN_GRAPH_DEPTHWISE_H
#define ALIGHT_TRAIN_GRAPH_DEPTHWISE_H

#include "train/graph/bridge.h"

/* Stands in for bridge_apply(). */
bridge_tensor depthwise_apply(bridge *torch, const graph_node *node, bridge_shape source,
                              bridge_type type, const bridge_operands *operands);

#endif
