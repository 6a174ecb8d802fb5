/* What only tests do to a graph. */
#ifndef ALIGHT_TESTS_TRAIN_GRAPH_EDITS_H
#define ALIGHT_TESTS_TRAIN_GRAPH_EDITS_H

#include "train/graph/shapes.h"

#include <string.h>

static inline int graph_find_node(const graph *net, const char *name)
{
    for (int i = 0; i < net->node_count; i++)
        if (strcmp(net->nodes[i].name, name) == 0)
            return i;
    return GRAPH_NONE;
}

/* Gives the first input another size. Returns why the network cannot take it, or NULL. */
static inline const char *graph_resize(graph *net, int width, int height)
{
    net->nodes[net->inputs[0].node].shape.width = width;
    net->nodes[net->inputs[0].node].shape.height = height;
    const char *why = NULL;
    for (int i = 0; i < net->node_count && !why; i++)
        why = graph_infer_shape(net, i, &net->nodes[i]);
    return why;
}

#endif
