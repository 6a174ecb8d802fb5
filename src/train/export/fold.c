#include "train/export/fold.h"

#include "run/scratch.h"

#include <glib.h>
#include <math.h>

/* Folding rewires a copy of the graph in place. A node that is done with loses its sources, and
 * what no output needs is left out at the end. */

int node_sole_reader(const graph *net, int node)
{
    for (int i = 0; i < net->output_count; i++)
        if (net->outputs[i].node == node)
            return GRAPH_NONE;
    int reader = GRAPH_NONE, reads = 0;
    for (int i = node + 1; i < net->node_count; i++)
        for (int s = 0; s < net->nodes[i].source_count; s++)
            if (net->nodes[i].sources[s] == node) {
                reader = i;
                reads++;
            }
    return reads == 1 ? reader : GRAPH_NONE;
}

static void replace_node(graph *net, int node, int by)
{
    for (int i = node + 1; i < net->node_count; i++)
        for (int s = 0; s < net->nodes[i].source_count; s++)
            if (net->nodes[i].sources[s] == node)
                net->nodes[i].sources[s] = by;
    for (int i = 0; i < net->output_count; i++)
        if (net->outputs[i].node == node)
            net->outputs[i].node = by;
    net->nodes[node].source_count = 0;
}

static float *values_of(const graph *net, int tensor)
{
    return net->tensors[tensor].values;
}

static bool is_private_filter(const graph *net, int node)
{
    return node_is_filter(&net->nodes[node]) && node_sole_reader(net, node) != GRAPH_NONE;
}

/* Makes one output channel give gain * what it gave + shift. */
static void rescale_channel(folding *work, int filter, int channel, double gain, double shift)
{
    const graph_node *node = &work->net->nodes[filter];
    const graph_tensor *weight = &work->net->tensors[node->weight];
    const size_t fan_in = weight->count / (size_t)weight->sides[0];
    for (size_t i = 0; i < fan_in; i++)
        weight->values[channel * fan_in + i] *= (float)gain;
    float *bias = &values_of(work->net, node->bias)[channel];
    *bias = (float)(gain * *bias + shift);
    work->records[node->weight].gains[channel] *= (float)gain;
}

static void fold_batch_norm(folding *work, int index)
{
    graph *net = work->net;
    const graph_node *norm = &net->nodes[index];
    const int filter = norm->sources[0];
    if (!is_private_filter(net, filter))
        return;
    for (int c = 0; c < norm->shape.channels; c++) {
        const double gain = values_of(net, norm->weight)[c] /
                            sqrt(values_of(net, norm->variance)[c] + norm->epsilon);
        rescale_channel(work, filter, c, gain,
                        values_of(net, norm->bias)[c] - gain * values_of(net, norm->mean)[c]);
    }
    replace_node(net, index, filter);
}

/* For a sum or product whose second source is one constant for each channel of its first: those
 * constants. Otherwise NULL. */
static const float *channel_constants(const graph *net, const graph_node *node)
{
    const graph_node *first = &net->nodes[node->sources[0]],
                     *second = &net->nodes[node->sources[1]];
    return second->op == GRAPH_CONSTANT && second->shape.channels == first->shape.channels
               ? values_of(net, second->weight)
               : NULL;
}

static void fold_constant_after(folding *work, int index)
{
    const graph_node *node = &work->net->nodes[index];
    const float *constants = channel_constants(work->net, node);
    const int filter = node->sources[0];
    if (!constants || !is_private_filter(work->net, filter))
        return;
    const bool adds = node->op == GRAPH_ADD;
    for (int c = 0; c < node->shape.channels; c++)
        rescale_channel(work, filter, c, adds ? 1 : constants[c], adds ? constants[c] : 0);
    replace_node(work->net, index, filter);
}

static bool is_pointwise(const graph_node *filter)
{
    return filter->kernel == 1 && filter->padding == 0;
}

/* W (x + a) + b = W x + (W a + b), but only where no padding stands in for x + a. */
static void fold_constant_before(graph *net, int index)
{
    graph_node *filter = &net->nodes[index];
    graph_node *sum = &net->nodes[filter->sources[0]];
    if (!is_pointwise(filter) || filter->groups != 1 || sum->op != GRAPH_ADD)
        return;
    const float *constants = channel_constants(net, sum);
    if (!constants || node_sole_reader(net, filter->sources[0]) == GRAPH_NONE)
        return;
    const float *weight = values_of(net, filter->weight);
    for (int out = 0; out < filter->shape.channels; out++) {
        double total = values_of(net, filter->bias)[out];
        for (int in = 0; in < sum->shape.channels; in++)
            total += (double)*weight++ * constants[in];
        values_of(net, filter->bias)[out] = (float)total;
    }
    filter->sources[0] = sum->sources[0];
    sum->source_count = 0;
}

/* A 1x1 convolution beside a larger one on the same input is a change to the middle of its kernels
 * (RepVGG: Ding and others, 2021). */
static void fold_branches(folding *work, int index)
{
    graph *net = work->net;
    const int *sources = net->nodes[index].sources;
    if (!is_private_filter(net, sources[0]) || !is_private_filter(net, sources[1]))
        return;
    const int larger = net->nodes[sources[1]].kernel > net->nodes[sources[0]].kernel;
    const graph_node *wide = &net->nodes[sources[larger]];
    graph_node *point = &net->nodes[sources[!larger]];
    if (wide->sources[0] != point->sources[0] || !is_pointwise(point) ||
        wide->kernel != 2 * wide->padding + 1 || wide->stride != point->stride ||
        wide->groups != point->groups || wide->shape.channels != point->shape.channels)
        return;
    const size_t taps = (size_t)wide->kernel * (size_t)wide->kernel;
    for (size_t i = 0; i < net->tensors[point->weight].count; i++)
        values_of(net, wide->weight)[kernel_middle(i, taps)] += values_of(net, point->weight)[i];
    for (int c = 0; c < wide->shape.channels; c++)
        values_of(net, wide->bias)[c] += values_of(net, point->bias)[c];
    work->records[wide->weight].merged = true;
    point->source_count = 0;
    replace_node(net, index, sources[larger]);
}

static void prepare_filter(folding *work, int index)
{
    graph_node *filter = &work->net->nodes[index];
    const int channels = filter->shape.channels;
    float *gains = work->records[filter->weight].gains = g_new(float, channels);
    for (int c = 0; c < channels; c++)
        gains[c] = 1;
    if (filter->bias == GRAPH_NONE) {
        graph_tensor bias = {.rank = 1, .sides = {channels}};
        g_snprintf(bias.name, sizeof bias.name, "%s.bias", filter->name);
        filter->bias = graph_add_tensor(work->net, &bias);
    }
}

static void fold_node(folding *work, int index)
{
    const graph_node *node = &work->net->nodes[index];
    if (node_is_filter(node)) {
        prepare_filter(work, index);
        fold_constant_before(work->net, index);
    } else if (node->op == GRAPH_DROPOUT || node->op == GRAPH_DROP_PATH) {
        replace_node(work->net, index, node->sources[0]);
    } else if (node->op == GRAPH_BATCH_NORM) {
        fold_batch_norm(work, index);
    } else if (node->op == GRAPH_ADD || node->op == GRAPH_MULTIPLY) {
        fold_constant_after(work, index);
        if (node->op == GRAPH_ADD && node->source_count)
            fold_branches(work, index);
    }
}

static void mark_needed(const graph *net, bool *needed)
{
    for (int i = 0; i < net->output_count; i++)
        needed[net->outputs[i].node] = true;
    for (int i = net->node_count - 1; i >= 0; i--) {
        needed[i] |= net->nodes[i].op == GRAPH_INPUT;
        for (int s = 0; needed[i] && s < net->nodes[i].source_count; s++)
            needed[net->nodes[i].sources[s]] = true;
    }
}

static graph *compact(folding *work)
{
    const graph *from = work->net;
    g_autofree bool *needed = SCRATCH(bool, from->node_count);
    g_autofree int *moved_to = SCRATCH(int, from->node_count);
    mark_needed(from, needed);
    graph *net = graph_create();
    for (int i = 0; i < from->node_count; i++) {
        graph_node node = from->nodes[i];
        if (!needed[i]) {
            if (node_is_filter(&node))
                g_clear_pointer(&work->records[node.weight].gains, g_free);
            continue;
        }
        int *const tensors[] = {&node.weight, &node.bias, &node.mean, &node.variance};
        for (size_t t = 0; t < G_N_ELEMENTS(tensors); t++)
            if (*tensors[t] != GRAPH_NONE)
                *tensors[t] = graph_add_tensor(net, &from->tensors[*tensors[t]]);
        for (int s = 0; s < node.source_count; s++)
            node.sources[s] = moved_to[node.sources[s]];
        moved_to[i] = graph_add_node(net, &node);
    }
    for (int i = 0; i < from->output_count; i++)
        graph_add_output(net, moved_to[from->outputs[i].node], from->outputs[i].name);
    return net;
}

folding fold_graph(const graph *original)
{
    graph *copy = graph_copy(original);
    folding work = {copy, SCRATCH(fold_record, original->tensor_count), original->tensor_count};
    for (int i = 0; i < copy->node_count; i++)
        fold_node(&work, i);
    work.net = compact(&work);
    graph_destroy(copy);
    return work;
}

void fold_release(folding *folded)
{
    for (int i = 0; i < folded->record_count; i++)
        g_free(folded->records[i].gains);
    g_free(folded->records);
    graph_destroy(folded->net);
}
