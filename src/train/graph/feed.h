#ifndef ALIGHT_TRAIN_GRAPH_FEED_H
#define ALIGHT_TRAIN_GRAPH_FEED_H

#include "train/graph/bridge.h"

/* An input as a tensor on the device, after each channel has been scaled and then shifted. */
bridge_tensor feed_input(bridge *torch, const engine_input *input, bool channels_last,
                         bridge_shape shape, bridge_type type, const float *scale,
                         const float *shift);

#endif
