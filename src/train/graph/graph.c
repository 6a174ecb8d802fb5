#include "train/graph/graph.h"

#include "base/random.h"
#include "base/status.h"
#include "train/graph/shapes.h"

#include <glib.h>

graph *graph_create(void)
{
    return g_new0(graph, 1);
}

graph *graph_copy(const graph *net)
{
    graph *copy = g_memdup2(net, sizeof *net);
    copy->nodes = g_memdup2(net->nodes, (size_t)net->node_count * sizeof *net->nodes);
    copy->tensors = g_memdup2(net->tensors, (size_t)net->tensor_count * sizeof *net->tensors);
    for (int i = 0; i < net->tensor_count; i++)
        copy->tensors[i].values =
            g_memdup2(net->tensors[i].values, net->tensors[i].count * sizeof(float));
    return copy;
}

void graph_destroy(graph *net)
{
    if (!net)
        return;
    for (int i = 0; i < net->tensor_count; i++)
        g_free(net->tensors[i].values);
    g_free(net->tensors);
    g_free(net->nodes);
    g_free(net);
}

alight_status graph_check(const graph *net, alight_error *error)
{
    return net->fault.message[0] ? alight_fail(error, ALIGHT_BAD_INPUT, "%s", net->fault.message)
                                 : ALIGHT_OK;
}

/* Where a mistake is written: nowhere, after the first. */
static alight_error *first_fault(graph *net)
{
    return net->fault.message[0] ? NULL : &net->fault;
}

static alight_status refuse_node(alight_error *error, int index, const graph_node *node,
                                 const char *why)
{
    return alight_fail(error, ALIGHT_BAD_INPUT, "the network's layer %d%s%s cannot run: %s", index,
                       node->name[0] ? ", " : "", node->name, why);
}

graph_node graph_blank_node(graph_op op)
{
    return (graph_node){.op = op,
                        .weight = GRAPH_NONE,
                        .bias = GRAPH_NONE,
                        .mean = GRAPH_NONE,
                        .variance = GRAPH_NONE,
                        .kernel = 1,
                        .stride = 1,
                        .groups = 1};
}

static void add_port(graph *net, graph_port *ports, int *count, int node, const char *name)
{
    if (*count == GRAPH_MAX_PORTS || node < 0 || node >= net->node_count) {
        alight_fail(first_fault(net), ALIGHT_BAD_INPUT,
                    "the network's port %s is one too many, or has no layer", name);
        return;
    }
    graph_port *port = &ports[(*count)++];
    port->node = node;
    g_strlcpy(port->name, name, sizeof port->name);
}

static bool shares_tensor(const graph *net, const graph_node *node)
{
    for (int i = 0; i < net->node_count; i++)
        if ((node->weight != GRAPH_NONE && node->weight == net->nodes[i].weight) ||
            (node->bias != GRAPH_NONE && node->bias == net->nodes[i].bias))
            return true;
    return false;
}

int graph_add_node(graph *net, const graph_node *node)
{
    graph_node added = *node; /* it may lie in the array that moves */
    const int index = net->node_count;
    const char *why = graph_infer_shape(net, index, &added);
    if (!why && shares_tensor(net, &added))
        why = "another layer has one of its tensors";
    if (why) {
        refuse_node(first_fault(net), index, &added, why);
        added.shape = (graph_shape){MAX(added.shape.channels, 1), 1, 1, false};
    }
    net->nodes = g_renew(graph_node, net->nodes, ++net->node_count);
    net->nodes[index] = added;
    if (added.op == GRAPH_INPUT)
        add_port(net, net->inputs, &net->input_count, index, added.name);
    return index;
}

int graph_add_tensor(graph *net, const graph_tensor *tensor)
{
    graph_tensor added = *tensor;
    added.count = 1;
    bool sound = graph_find_tensor(net, added.name) == GRAPH_NONE;
    for (int i = 0; i < added.rank; i++) {
        sound = sound && added.sides[i] > 0;
        added.count *= (size_t)MAX(added.sides[i], 1);
    }
    if (!sound)
        alight_fail(first_fault(net), ALIGHT_BAD_INPUT,
                    "the network's tensor %s is empty, or its name is taken", added.name);
    added.values = added.values ? g_memdup2(added.values, added.count * sizeof(float))
                                : g_new0(float, added.count);
    net->tensors = g_renew(graph_tensor, net->tensors, net->tensor_count + 1);
    net->tensors[net->tensor_count] = added;
    return net->tensor_count++;
}

void graph_add_output(graph *net, int node, const char *name)
{
    add_port(net, net->outputs, &net->output_count, node, name);
}

static double draw(graph_start start, random_stream *stream)
{
    if (start.distribution == GRAPH_UNIFORM)
        return random_uniform(stream, -start.scale, start.scale);
    return start.distribution == GRAPH_NORMAL ? random_normal(stream, 0, start.scale) : start.scale;
}

void graph_initialise(graph *net, uint64_t seed)
{
    for (int i = 0; i < net->tensor_count; i++) {
        graph_tensor *tensor = &net->tensors[i];
        if (tensor->start.distribution == GRAPH_GIVEN)
            continue;
        random_stream stream = random_seeded(seed);
        for (const char *letter = tensor->name; *letter; letter++)
            stream = random_fork(&stream, (unsigned char)*letter);
        for (size_t j = 0; j < tensor->count; j++)
            tensor->values[j] = (float)draw(tensor->start, &stream);
    }
}

int graph_find_tensor(const graph *net, const char *name)
{
    for (int i = 0; i < net->tensor_count; i++)
        if (g_str_equal(net->tensors[i].name, name))
            return i;
    return GRAPH_NONE;
}

void graph_freeze_through(graph *net, int last)
{
    for (int i = 0; i <= last && i < net->node_count; i++) {
        if (net->nodes[i].weight != GRAPH_NONE)
            net->tensors[net->nodes[i].weight].frozen = true;
        if (net->nodes[i].bias != GRAPH_NONE)
            net->tensors[net->nodes[i].bias].frozen = true;
    }
}

size_t graph_trainable_count(const graph *net)
{
    size_t count = 0;
    for (int i = 0; i < net->tensor_count; i++)
        if (graph_tensor_trains(&net->tensors[i]))
            count += net->tensors[i].count;
    return count;
}
