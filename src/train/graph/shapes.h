#ifndef ALIGHT_TRAIN_GRAPH_SHAPES_H
#define ALIGHT_TRAIN_GRAPH_SHAPES_H

#include "train/graph/graph.h"

/* Sets the shape of a node whose sources are among the first `earlier` of the graph. Returns what
 * is wrong with the node, as a static phrase, or NULL. */
const char *graph_infer_shape(const graph *net, int earlier, graph_node *node);

#endif
