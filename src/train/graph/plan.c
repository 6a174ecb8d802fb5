#include "train/graph/plan.h"

#include "train/graph/fused_norm.h"
#include "train/graph/runs.h"

#include <glib.h>

/* Up to here a matrix product beats oneDNN's 1 x 1 convolution, which reorders its weights. */
enum { MOST_MATRIX_ROWS = 8192 };

static void find_readers(const graph *net, plan *steps)
{
    for (int i = 0; i < net->node_count; i++)
        for (int j = 0; steps[i].method != PLAN_ABSORBED && j < steps[i].source_count; j++)
            steps[steps[i].sources[j]].last_reader = i;
    for (int i = 0; i < net->output_count; i++)
        steps[net->outputs[i].node].last_reader = net->node_count;
}

/* bfloat16 has 8 bits, too few for a box or an angle. So float32 runs from each output back to the
 * filter that made it. */
static void choose_types(const graph *net, plan *steps)
{
    for (int i = 0; i < net->output_count; i++)
        steps[net->outputs[i].node].type = BRIDGE_FLOAT32;
    for (int i = net->node_count - 1; i >= 0; i--)
        if (steps[i].type == BRIDGE_FLOAT32 && !node_is_filter(&net->nodes[i]))
            for (int j = 0; j < net->nodes[i].source_count; j++)
                steps[net->nodes[i].sources[j]].type = BRIDGE_FLOAT32;
}

static plan_method filter_method(const graph_node *node, bridge_type type, int samples)
{
    const int64_t rows = (int64_t)samples * node->shape.height * node->shape.width;
    const bool pointwise =
        node->kernel == 1 && node->stride == 1 && node->groups == 1 && node->padding == 0;
    /* float32 matrices go to MKL, which is slow on all but Intel's processors. */
    const int most_rows = type == BRIDGE_BFLOAT16 ? MOST_MATRIX_ROWS : samples;
    return pointwise && rows <= most_rows ? PLAN_MATRIX : PLAN_CONV;
}

static bool same_shape(graph_shape a, graph_shape b)
{
    return a.channels == b.channels && a.height == b.height && a.width == b.width;
}

/* Whether a node shifts or scales each channel of its first source by a fixed amount. */
static bool is_fixed_affine(const graph *net, const graph_node *node)
{
    if (node->op != GRAPH_ADD && node->op != GRAPH_MULTIPLY)
        return false;
    const graph_node *other = &net->nodes[node->sources[1]];
    return other->op == GRAPH_CONSTANT && !graph_tensor_trains(&net->tensors[other->weight]) &&
           other->shape.channels == net->nodes[node->sources[0]].shape.channels;
}

/* Extends the batch norm that ends at `end` by the node `next`, if it can take it. */
static bool extend_norm(const graph *net, plan *norm, int end, int next)
{
    const graph_node *node = &net->nodes[next];
    const graph_node *before =
        norm->activation == GRAPH_NONE ? NULL : &net->nodes[norm->activation];
    if (node->op == GRAPH_MAX_POOL) {
        /* Pooling may move ahead of an activation that keeps the order of values. */
        if (norm->pools || norm->source_count > 1 || node->kernel != 2 || node->stride != 2 ||
            node->padding != 0 || !fused_norm_can_pool(net->nodes[end].shape) ||
            (before && (before->op == GRAPH_SILU || before->rate < 0)))
            return false;
        norm->pools = true;
    } else if (node->op == GRAPH_ADD && !before && norm->source_count == 1) {
        const int other = node->sources[node->sources[0] == end];
        if (net->nodes[other].op == GRAPH_CONSTANT ||
            !same_shape(net->nodes[other].shape, net->nodes[end].shape))
            return false;
        norm->sources[norm->source_count++] = other;
    } else if (run_can_activate(node->op) && !before) {
        norm->activation = next;
    } else {
        return false;
    }
    return true;
}

/* Lets a node take over the work of a source that nothing else reads. */
static void absorb_source(const graph *net, plan *steps, int index)
{
    const graph_node *node = &net->nodes[index];
    for (int j = 0; j < node->source_count; j++) {
        const int source = node->sources[j];
        plan joined = steps[source];
        if (joined.readers != 1 || joined.type != steps[index].type)
            continue;
        if ((joined.method == PLAN_FEED && j == 0 && is_fixed_affine(net, node)) ||
            (joined.method == PLAN_NORM && extend_norm(net, &joined, source, index))) {
            joined.readers = steps[index].readers;
            steps[index] = joined;
            steps[source].method = PLAN_ABSORBED;
            return;
        }
    }
}

static bool may_overwrite(const graph *net, const plan *steps, int index)
{
    if (net->nodes[index].op != GRAPH_RELU)
        return false;
    const int source = net->nodes[index].sources[0];
    const graph_op maker = net->nodes[source].op;
    return steps[source].readers == 1 && steps[source].method != PLAN_FEED &&
           steps[source].method != PLAN_MATRIX && /* its value is a view */
           (maker == GRAPH_CONV || maker == GRAPH_BATCH_NORM || maker == GRAPH_ADD);
}

plan *plan_create(const graph *net, const plan_options *options)
{
    plan *steps = g_new0(plan, net->node_count);
    for (int i = 0; i < net->node_count; i++) {
        const graph_node *node = &net->nodes[i];
        steps[i] = (plan){.type = options->type,
                          .first = i,
                          .source_count = node->source_count,
                          .activation = GRAPH_NONE};
        for (int j = 0; j < node->source_count; j++)
            steps[steps[i].sources[j] = node->sources[j]].readers++;
    }
    for (int i = 0; i < net->output_count; i++)
        steps[net->outputs[i].node].readers++;
    choose_types(net, steps);

    for (int i = 0; i < net->node_count; i++) {
        const graph_node *node = &net->nodes[i];
        if (node->op == GRAPH_INPUT)
            steps[i].method = PLAN_FEED;
        else if (options->every_value)
            continue;
        else if (options->on_cpu && node_is_filter(node))
            steps[i].method = filter_method(node, steps[i].type, options->samples);
        else if (options->on_cpu && node->op == GRAPH_BATCH_NORM)
            steps[i].method = PLAN_NORM;
        else
            absorb_source(net, steps, i);
        steps[i].in_place = may_overwrite(net, steps, i);
    }
    find_readers(net, steps);
    return steps;
}
