/* How an engine runs each node of a graph. */
#ifndef ALIGHT_TRAIN_GRAPH_PLAN_H
#define ALIGHT_TRAIN_GRAPH_PLAN_H

#include "train/graph/bridge.h"

typedef enum {
    PLAN_PLAIN,    /* as the graph has it */
    PLAN_ABSORBED, /* a later node does its work */
    PLAN_FEED,     /* the input `first`, with the constants that shift and scale it up to here */
    PLAN_NORM,     /* the batch norm `first` and the nodes from there to here: see fused_norm.h */
    PLAN_CONV,     /* a convolution or a linear layer: see conv.h */
    PLAN_MATRIX    /* either as a product of matrices */
} plan_method;

typedef struct {
    plan_method method;
    bridge_type type; /* of its value, and of its sources as it sees them */
    int first;        /* the node whose tensors it uses */
    int source_count, sources[GRAPH_MAX_SOURCES];
    int readers;     /* in the graph: nodes and outputs */
    int last_reader; /* in the plan; the number of nodes for an output */
    bool in_place;   /* nothing else needs its first source, forward or back */
    bool pools;      /* with PLAN_NORM, as is the next */
    int activation;  /* a node, or GRAPH_NONE */
} plan;

typedef struct {
    bridge_type type;
    int samples;
    bool on_cpu;
    bool every_value; /* no node is absorbed or overwritten */
} plan_options;

/* One for each node; free it with g_free(). */
plan *plan_create(const graph *net, const plan_options *options);

#endif
