/* An engine's weights, buffers, gradients and moments: a flat array on the device for each part.
 * Tensors lie there channels last, those that decay first. */
#ifndef ALIGHT_TRAIN_GRAPH_STATE_H
#define ALIGHT_TRAIN_GRAPH_STATE_H

#include "train/graph/bridge.h"

struct engine {
    graph *net; /* its values are the first ones */
    bridge *torch;
    bool on_cpu;
    uint64_t seed;
    char *description;
    bridge_type type;
    int threads;

    bridge_tensor parts[ENGINE_PART_COUNT];
    size_t *offsets; /* of each tensor in its part */
    size_t decaying_count, weight_count, buffer_count;
    bool has_gradients;         /* otherwise they count as zeros, whatever the array holds */
    bridge_tensor last_lasting; /* newer tensors belong to one pass */

    /* The last pass. */
    bool can_go_back, channels_last;
    int samples;
    bridge_tensor results[GRAPH_MAX_PORTS];
    float *outputs[GRAPH_MAX_PORTS];
    bridge_pair *tracked;
    int tracked_count;
};

/* Lays the parts out and fills them from the graph. */
void state_create(engine *runner);

/* A tensor's place in a part that covers it. */
bridge_tensor state_view(engine *runner, engine_part part, int tensor);

/* The part that holds a tensor's values. */
engine_part state_part_of(const graph_tensor *tensor, bool averaged);

#endif
