#include "train/graph/layers.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* Names are the program's own, so one that does not fit is a mistake in the program. */
static void extend_name(char name[GRAPH_NAME_SIZE], const char *part)
{
    if (name[0] && part[0])
        g_strlcat(name, ".", GRAPH_NAME_SIZE);
    if (g_strlcat(name, part, GRAPH_NAME_SIZE) >= GRAPH_NAME_SIZE)
        g_error("the name %s is too long", name);
}

void graph_enter(graph *net, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *part = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    extend_name(net->scope, part);
    g_free(part);
}

void graph_leave(graph *net, int parts)
{
    for (int i = 0; i < parts; i++) {
        char *dot = strrchr(net->scope, '.');
        *(dot ? dot : net->scope) = '\0';
    }
}

static graph_node node_after(int x, graph_op op)
{
    graph_node node = graph_blank_node(op);
    node.source_count = x != GRAPH_NONE;
    node.sources[0] = x;
    return node;
}

static graph_node named_node(const graph *net, int x, graph_op op, const char *name)
{
    graph_node node = node_after(x, op);
    extend_name(node.name, net->scope);
    extend_name(node.name, name);
    return node;
}

static int channels_of(const graph *net, int x)
{
    return x >= 0 && x < net->node_count ? net->nodes[x].shape.channels : 1;
}

static int add_tensor(graph *net, const graph_node *node, const char *role, graph_tensor tensor)
{
    extend_name(tensor.name, node->name);
    extend_name(tensor.name, role);
    return graph_add_tensor(net, &tensor);
}

static graph_tensor per_channel(int channels, graph_start start, bool buffer)
{
    return (graph_tensor){.rank = 1, .sides = {channels}, .start = start, .buffer = buffer};
}

static int usual_padding(int kernel)
{
    return kernel % 2 ? kernel / 2 : 0;
}

int graph_input(graph *net, const char *name, graph_shape shape)
{
    graph_node node = named_node(net, GRAPH_NONE, GRAPH_INPUT, name);
    node.shape = shape;
    return graph_add_node(net, &node);
}

static int add_filter(graph *net, graph_node node, int channels, bool bias)
{
    const int inputs = channels_of(net, node.sources[0]) / node.groups;
    const graph_start start = {GRAPH_UNIFORM, 1 / (sqrt(inputs) * node.kernel)};
    graph_tensor weight = {.rank = 2, .sides = {channels, inputs}, .start = start, .decays = true};
    if (node.op == GRAPH_CONV) {
        weight.rank = 4;
        weight.sides[2] = weight.sides[3] = node.kernel;
    }
    node.weight = add_tensor(net, &node, "weight", weight);
    if (bias)
        node.bias = add_tensor(net, &node, "bias", per_channel(channels, start, false));
    return graph_add_node(net, &node);
}

int graph_conv(graph *net, int x, const char *name, graph_filter filter)
{
    graph_node node = named_node(net, x, GRAPH_CONV, name);
    node.kernel = MAX(filter.kernel, 1);
    node.stride = MAX(filter.stride, 1);
    node.groups = MAX(filter.groups, 1);
    node.padding = filter.unpadded ? 0 : usual_padding(node.kernel);
    return add_filter(net, node, filter.channels, filter.bias);
}

int graph_linear(graph *net, int x, const char *name, int channels)
{
    return add_filter(net, named_node(net, x, GRAPH_LINEAR, name), channels, true);
}

static int add_norm(graph *net, graph_node node, double epsilon)
{
    const int channels = channels_of(net, node.sources[0]);
    const graph_start zeros = {GRAPH_FILL, 0}, ones = {GRAPH_FILL, 1};
    node.epsilon = epsilon;
    node.weight = add_tensor(net, &node, "weight", per_channel(channels, ones, false));
    node.bias = add_tensor(net, &node, "bias", per_channel(channels, zeros, false));
    if (node.op == GRAPH_BATCH_NORM) {
        node.mean = add_tensor(net, &node, "running_mean", per_channel(channels, zeros, true));
        node.variance = add_tensor(net, &node, "running_var", per_channel(channels, ones, true));
    }
    return graph_add_node(net, &node);
}

int graph_batch_norm(graph *net, int x, const char *name, double epsilon, double momentum)
{
    graph_node node = named_node(net, x, GRAPH_BATCH_NORM, name);
    node.rate = momentum;
    return add_norm(net, node, epsilon);
}

int graph_layer_norm(graph *net, int x, const char *name, double epsilon)
{
    return add_norm(net, named_node(net, x, GRAPH_LAYER_NORM, name), epsilon);
}

int graph_parameter(graph *net, const char *name, int channels, graph_start start)
{
    graph_node node = named_node(net, GRAPH_NONE, GRAPH_CONSTANT, name);
    node.weight = add_tensor(net, &node, "", per_channel(channels, start, false));
    return graph_add_node(net, &node);
}

int graph_constant(graph *net, const char *name, int channels, const float *values)
{
    const int node = graph_parameter(net, name, channels, (graph_start){GRAPH_GIVEN, 0});
    graph_tensor *tensor = &net->tensors[net->nodes[node].weight];
    tensor->buffer = true;
    for (int i = 0; i < channels; i++)
        tensor->values[i] = values[i];
    return node;
}

int graph_apply(graph *net, int x, graph_op op)
{
    return graph_apply_rate(net, x, op, 0);
}

int graph_apply_rate(graph *net, int x, graph_op op, double rate)
{
    graph_node node = node_after(x, op);
    node.rate = rate;
    return graph_add_node(net, &node);
}

static int add_window(graph *net, int x, graph_op op, int kernel, int stride)
{
    graph_node node = node_after(x, op);
    node.kernel = kernel;
    node.stride = stride;
    node.padding = usual_padding(kernel);
    return graph_add_node(net, &node);
}

int graph_max_pool(graph *net, int x, int kernel, int stride)
{
    return add_window(net, x, GRAPH_MAX_POOL, kernel, stride);
}

int graph_upsample(graph *net, int x, int factor)
{
    return add_window(net, x, GRAPH_UPSAMPLE, 1, factor);
}

static int add_join(graph *net, graph_op op, const int *sources, int count)
{
    graph_node node = graph_blank_node(op);
    node.source_count = count;
    for (int i = 0; i < MIN(count, GRAPH_MAX_SOURCES); i++)
        node.sources[i] = sources[i];
    return graph_add_node(net, &node);
}

int graph_add(graph *net, int a, int b)
{
    return add_join(net, GRAPH_ADD, (const int[]){a, b}, 2);
}

int graph_multiply(graph *net, int a, int b)
{
    return add_join(net, GRAPH_MULTIPLY, (const int[]){a, b}, 2);
}

int graph_concat(graph *net, const int *sources, int count)
{
    return add_join(net, GRAPH_CONCAT, sources, count);
}
