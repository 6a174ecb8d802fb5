/* Batch norm and what follows it as one op on the CPU: activation(pool(norm(x)) + shortcut). As
 * libtorch's separate ops these take longer than the convolution before them, since each carries
 * the whole map through memory. */
#ifndef ALIGHT_TRAIN_GRAPH_FUSED_NORM_H
#define ALIGHT_TRAIN_GRAPH_FUSED_NORM_H

#include "train/graph/bridge.h"

typedef struct {
    bridge_shape source;
    bridge_type type;
    double epsilon, momentum;
    bool pools;          /* the maximum of each 2 x 2 */
    graph_op activation; /* one that run_can_activate(); any other op means none */
    float leak;
    int threads;
} fused_norm;

bool fused_norm_can_pool(graph_shape source);

/* The operands are a batch norm's, and the second source is the shortcut, if there is one. */
bridge_tensor fused_norm_apply(bridge *torch, const fused_norm *op,
                               const bridge_operands *operands);

#endif
