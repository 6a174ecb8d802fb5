#include "train/graph/shapes.h"

#include <limits.h>

static const graph_tensor *tensor_at(const graph *net, int index)
{
    return index >= 0 && index < net->tensor_count ? &net->tensors[index] : NULL;
}

static bool one_per_channel(const graph *net, int index, int channels)
{
    const graph_tensor *tensor = tensor_at(net, index);
    return tensor && tensor->count == (size_t)channels;
}

static const char *slide_window(graph_node *node)
{
    graph_shape *shape = &node->shape;
    if (node->kernel < 1 || node->stride < 1 || node->padding < 0)
        return "its kernel, stride or padding is out of range";
    const int reach = node->kernel - 2 * node->padding;
    if (shape->flat || shape->width < reach || shape->height < reach)
        return "the picture has become smaller than its kernel";
    shape->width = (shape->width - reach) / node->stride + 1;
    shape->height = (shape->height - reach) / node->stride + 1;
    return NULL;
}

static const char *filter(const graph *net, graph_node *node)
{
    const graph_tensor *weight = tensor_at(net, node->weight);
    const bool conv = node->op == GRAPH_CONV;
    if (!weight || weight->rank != (conv ? 4 : 2) || node->groups < 1 ||
        weight->sides[1] * node->groups != node->shape.channels ||
        weight->sides[0] % node->groups != 0 ||
        (conv && (weight->sides[2] != node->kernel || weight->sides[3] != node->kernel)))
        return "its weights do not fit its input";
    node->shape.channels = weight->sides[0];
    if (node->bias != GRAPH_NONE && !one_per_channel(net, node->bias, node->shape.channels))
        return "its bias does not fit its weights";
    return conv ? slide_window(node) : NULL;
}

static const char *norm(const graph *net, const graph_node *node)
{
    const int tensors[] = {node->weight, node->bias, node->mean, node->variance};
    for (int i = 0; i < (node->op == GRAPH_BATCH_NORM ? 4 : 2); i++)
        if (!one_per_channel(net, tensors[i], node->shape.channels))
            return "its tensors do not have one value for each channel";
    return NULL;
}

static const char *concatenate(const graph *net, graph_node *node)
{
    for (int i = 1; i < node->source_count; i++) {
        const graph_shape next = net->nodes[node->sources[i]].shape;
        if (next.width != node->shape.width || next.height != node->shape.height)
            return "it joins maps of different sizes";
        node->shape.channels += next.channels;
        node->shape.flat = node->shape.flat && next.flat;
    }
    return NULL;
}

static bool broadcast_side(int *side, int other)
{
    if (*side == 1)
        *side = other;
    return other == 1 || other == *side;
}

static const char *broadcast(const graph *net, graph_node *node)
{
    const graph_shape other = net->nodes[node->sources[1]].shape;
    graph_shape *shape = &node->shape;
    shape->flat = shape->flat && other.flat;
    return broadcast_side(&shape->channels, other.channels) &&
                   broadcast_side(&shape->height, other.height) &&
                   broadcast_side(&shape->width, other.width)
               ? NULL
               : "it combines maps of different sizes";
}

static bool sources_are_right(const graph_node *node, int earlier)
{
    int least = 1, most = 1;
    if (node->op == GRAPH_INPUT || node->op == GRAPH_CONSTANT)
        least = most = 0;
    else if (node->op == GRAPH_ADD || node->op == GRAPH_MULTIPLY)
        least = most = 2;
    else if (node->op == GRAPH_CONCAT)
        most = GRAPH_MAX_SOURCES;
    if (node->source_count < least || node->source_count > most)
        return false;
    for (int i = 0; i < node->source_count; i++)
        if (node->sources[i] < 0 || node->sources[i] >= earlier)
            return false;
    return true;
}

static bool is_side(int side)
{
    return side >= 1 && side <= ALIGHT_MAX_SIDE_PX;
}

const char *graph_infer_shape(const graph *net, int earlier, graph_node *node)
{
    if (!sources_are_right(node, earlier))
        return "its sources are not the right number of earlier nodes";
    graph_shape *shape = &node->shape;
    if (node->source_count > 0)
        *shape = net->nodes[node->sources[0]].shape;
    switch (node->op) {
    case GRAPH_INPUT:
        return shape->channels >= 1 && is_side(shape->width) && is_side(shape->height)
                   ? NULL
                   : "its size is out of range";
    case GRAPH_CONSTANT:
        if (!tensor_at(net, node->weight))
            return "it has no values";
        *shape = (graph_shape){(int)net->tensors[node->weight].count, 1, 1, true};
        return NULL;
    case GRAPH_CONV:
    case GRAPH_LINEAR:
        return filter(net, node);
    case GRAPH_BATCH_NORM:
    case GRAPH_LAYER_NORM:
        return norm(net, node);
    case GRAPH_MAX_POOL:
        return slide_window(node);
    case GRAPH_GLOBAL_AVERAGE:
        shape->width = shape->height = 1;
        return NULL;
    case GRAPH_UPSAMPLE:
        if (!is_side(node->stride) || !is_side(shape->width * node->stride) ||
            !is_side(shape->height * node->stride))
            return "its factor is out of range";
        shape->width *= node->stride;
        shape->height *= node->stride;
        return NULL;
    case GRAPH_CONCAT:
        return concatenate(net, node);
    case GRAPH_ADD:
    case GRAPH_MULTIPLY:
        return broadcast(net, node);
    case GRAPH_FLATTEN:
        if (graph_shape_count(*shape) > INT_MAX)
            return "it has too many values";
        *shape = (graph_shape){(int)graph_shape_count(*shape), 1, 1, true};
        return NULL;
    case GRAPH_DROPOUT:
    case GRAPH_DROP_PATH:
        return node->rate >= 0 && node->rate < 1 ? NULL : "its rate is not from 0 to below 1";
    default:
        return NULL;
    }
}
