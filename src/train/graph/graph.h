/* A network as plain data: the engine runs it, and the exporter writes it as ONNX. Every node gives
 * one value of channels x height x width for each sample. train/graph/layers.h builds one. */
#ifndef ALIGHT_TRAIN_GRAPH_GRAPH_H
#define ALIGHT_TRAIN_GRAPH_GRAPH_H

#include <alight/alight.h>

enum { GRAPH_NONE = -1, GRAPH_MAX_SOURCES = 8, GRAPH_MAX_PORTS = 16, GRAPH_NAME_SIZE = 96 };

typedef enum {
    GRAPH_INPUT,
    GRAPH_CONSTANT,   /* `weight` as one value for each channel, alike for all samples and places */
    GRAPH_CONV,       /* weight: out, in / groups, kernel, kernel */
    GRAPH_LINEAR,     /* over the channels, at every place; weight: out, in */
    GRAPH_BATCH_NORM, /* with frozen weights it uses its running figures in training too */
    GRAPH_LAYER_NORM, /* over the channels, at every place */
    GRAPH_MAX_POOL,
    GRAPH_GLOBAL_AVERAGE, /* to channels x 1 x 1, not flat */
    GRAPH_UPSAMPLE,       /* nearest, by `stride` */
    GRAPH_CONCAT,         /* along the channels */
    GRAPH_ADD,            /* a side of 1 is broadcast, here and in GRAPH_MULTIPLY */
    GRAPH_MULTIPLY,
    GRAPH_FLATTEN,   /* in the order channel, row, column */
    GRAPH_DROPOUT,   /* in training, zeroes values with probability `rate` and scales the rest */
    GRAPH_DROP_PATH, /* likewise whole samples: stochastic depth */
    GRAPH_RELU,
    GRAPH_LEAKY_RELU, /* `rate` is the slope below zero */
    GRAPH_ELU,
    GRAPH_SILU,
    GRAPH_GELU, /* the exact form, with erf */
    GRAPH_SIGMOID
} graph_op;

typedef struct {
    int channels, height, width;
    bool flat; /* a vector, which ONNX holds as batch x channels; height and width are 1 */
} graph_shape;

typedef enum {
    GRAPH_GIVEN,   /* the values stay as they are */
    GRAPH_FILL,    /* every value is `scale` */
    GRAPH_UNIFORM, /* between -scale and scale */
    GRAPH_NORMAL   /* `scale` is the standard deviation */
} graph_distribution;

typedef struct {
    graph_distribution distribution;
    double scale;
} graph_start;

/* A parameter or a buffer, laid out as PyTorch's files have it. */
typedef struct {
    char name[GRAPH_NAME_SIZE];
    int rank, sides[4];
    size_t count;
    graph_start start; /* what graph_initialise() draws */
    bool buffer;       /* never trained: running figures and constants */
    bool frozen;       /* a parameter that this run leaves alone */
    bool decays;       /* weight decay applies */
    float *values;     /* the graph's; zero until they are initialised or loaded */
} graph_tensor;

typedef struct {
    graph_op op;
    char name[GRAPH_NAME_SIZE]; /* of an input or of a layer with tensors; otherwise empty */
    int source_count, sources[GRAPH_MAX_SOURCES]; /* earlier nodes */
    int weight, bias, mean, variance;             /* tensors, or GRAPH_NONE */
    int kernel, stride, padding, groups;
    double epsilon;
    double rate;       /* batch norm's momentum as PyTorch means it, and see graph_op */
    graph_shape shape; /* inferred, but for an input */
} graph_node;

typedef struct {
    char name[GRAPH_NAME_SIZE];
    int node;
} graph_port;

/* Read any field, and change a tensor's values, start and flags. Adding a node or a tensor moves
 * the arrays. */
typedef struct {
    graph_node *nodes; /* in running order */
    graph_tensor *tensors;
    int node_count, tensor_count;
    graph_port inputs[GRAPH_MAX_PORTS], outputs[GRAPH_MAX_PORTS];
    int input_count, output_count;
    char scope[GRAPH_NAME_SIZE]; /* put before the names of new layers */
    alight_error fault;          /* the first mistake in building it, or empty */
} graph;

graph *graph_create(void);
graph *graph_copy(const graph *net);
void graph_destroy(graph *net); /* accepts NULL */

/* Building never stops at a mistake, such as shapes that do not fit or a picture too small for the
 * network. This reports the first one. */
alight_status graph_check(const graph *net, alight_error *error);

/* A node with no sources and no tensors, and a kernel, stride and groups of 1. */
graph_node graph_blank_node(graph_op op);
/* Appends a copy, infers its shape and returns its index. GRAPH_INPUT also adds an input port. */
int graph_add_node(graph *net, const graph_node *node);
/* Appends a copy, with a copy of its values unless they are NULL. `count` is worked out. */
int graph_add_tensor(graph *net, const graph_tensor *tensor);
void graph_add_output(graph *net, int node, const char *name);

/* Draws every tensor's values from its start. A tensor's depend on the seed and its name alone. */
void graph_initialise(graph *net, uint64_t seed);

static inline bool node_is_filter(const graph_node *node)
{
    return node->op == GRAPH_CONV || node->op == GRAPH_LINEAR;
}

/* By full name, or GRAPH_NONE. */
int graph_find_tensor(const graph *net, const char *name);

/* Freezes the parameters of every node up to and including `last`. */
void graph_freeze_through(graph *net, int last);

/* How many values training changes. */
size_t graph_trainable_count(const graph *net);

static inline bool graph_tensor_trains(const graph_tensor *values)
{
    return !values->buffer && !values->frozen;
}

static inline size_t graph_shape_count(graph_shape shape)
{
    return (size_t)shape.channels * (size_t)shape.height * (size_t)shape.width;
}

static inline graph_shape graph_input_shape(const graph *net, int input)
{
    return net->nodes[net->inputs[input].node].shape;
}

static inline graph_shape graph_output_shape(const graph *net, int output)
{
    return net->nodes[net->outputs[output].node].shape;
}

#endif
