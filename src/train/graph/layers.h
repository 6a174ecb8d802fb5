/* Builds a graph layer by layer. Each function takes the node `x`, returns the new node, and gives
 * its tensors PyTorch's names (NAME.weight, .bias, .running_mean, .running_var) and starts. Only
 * the weights of convolutions and linear layers decay. Mistakes are kept for graph_check().
 *
 *     graph_enter(net, "layer1.%d", block);
 *     x = graph_conv(net, x, "conv1", (graph_filter){.channels = 64, .kernel = 3});
 *     x = graph_apply(net, graph_batch_norm(net, x, "bn1", 1e-5, 0.1), GRAPH_RELU);
 *     graph_leave(net, 2);
 */
#ifndef ALIGHT_TRAIN_GRAPH_LAYERS_H
#define ALIGHT_TRAIN_GRAPH_LAYERS_H

#include "train/graph/graph.h"

/* Adds to the scope, which a dot joins to the names of new layers. */
__attribute__((format(printf, 2, 3))) void graph_enter(graph *net, const char *format, ...);
/* Takes that many of the parts between dots off the scope's end. */
void graph_leave(graph *net, int parts);

int graph_input(graph *net, const char *name, graph_shape shape);

/* A kernel, stride or groups of 0 means 1. An odd kernel is padded by half its size, here and in
 * pools, and an even one is not padded. */
typedef struct {
    int channels, kernel, stride, groups;
    bool bias;
    bool unpadded;
} graph_filter;

int graph_conv(graph *net, int x, const char *name, graph_filter filter);
int graph_linear(graph *net, int x, const char *name, int channels); /* with a bias */
int graph_batch_norm(graph *net, int x, const char *name, double epsilon, double momentum);
int graph_layer_norm(graph *net, int x, const char *name, double epsilon);

/* One value for each channel, to add or multiply by. The tensor is called NAME. */
int graph_parameter(graph *net, const char *name, int channels, graph_start start);
/* The same from values that are copied and never trained; graph_initialise() leaves them. */
int graph_constant(graph *net, const char *name, int channels, const float *values);

/* An op with one source and no settings: the activations, the global average and flattening. */
int graph_apply(graph *net, int x, graph_op op);
/* GRAPH_LEAKY_RELU, GRAPH_DROPOUT or GRAPH_DROP_PATH. */
int graph_apply_rate(graph *net, int x, graph_op op, double rate);

int graph_max_pool(graph *net, int x, int kernel, int stride);
int graph_upsample(graph *net, int x, int factor);

int graph_add(graph *net, int a, int b);
int graph_multiply(graph *net, int a, int b);
int graph_concat(graph *net, const int *sources, int count);

#endif
