/* How an engine runs each node of a graph. */
#ifndef ALIGHT_TRAIN_GRAPH_PLAN_H
#define ALIGHT_TRAIN_GRAPH_PLAN_H

#include "train/graph/bridge.h"

typedef struct {
    bridge_type type; /* of its value, and of its sources as it sees them */
    int readers;      /* nodes and outputs */
    int last_reader;  /* the number of nodes for an output */
} plan;

/* One for each node; free it with g_free(). */
plan *plan_create(const graph *net, bridge_type type);

#endif
