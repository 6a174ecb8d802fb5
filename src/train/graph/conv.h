/* Convolution on the CPU, with its gradients put to libtorch in the shapes that it is fast at.
 *
 * For depthwise gradients it has no fast kernel with a stride, a kernel over 3 wide or a map
 * smaller than the kernel, and then takes a hundred times as long. In other weights' gradients its
 * threads spin at barriers, which is ruinous when another thread has the core that they wait for.
 */
#ifndef ALIGHT_TRAIN_GRAPH_CONV_H
#define ALIGHT_TRAIN_GRAPH_CONV_H

#include "train/graph/bridge.h"

typedef struct {
    graph_node node;
    bridge_shape source;
    bridge_type type;
    int threads;
} conv_op;

/* Stands in for bridge_apply(). */
bridge_tensor conv_apply(bridge *torch, const conv_op *op, const bridge_operands *operands);

#endif
