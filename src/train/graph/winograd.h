/* 3 x 3 filters in float32 with a quarter of the multiplications (Lavin and Gray, 2016). libtorch
 * has no such kernel for the CPU. Values differ from a plain filter's in the fifth digit. */
#ifndef ALIGHT_TRAIN_GRAPH_WINOGRAD_H
#define ALIGHT_TRAIN_GRAPH_WINOGRAD_H

#include "train/graph/conv.h"

/* Whether it can do this filter, which has no bias, and is the faster way. */
bool winograd_suits(const conv_op *op);

bridge_tensor winograd_apply(bridge *torch, const conv_op *op, bridge_tensor source,
                             bridge_tensor weight);
bridge_tensor winograd_by_source(bridge *torch, const conv_op *op, bridge_tensor weight,
                                 bridge_tensor gradient);
bridge_tensor winograd_by_weight(bridge *torch, const conv_op *op, bridge_tensor source,
                                 bridge_tensor gradient);

#endif
