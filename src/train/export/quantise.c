#include "train/export/quantise.h"

#include "run/scratch.h"
#include "train/export/fold.h"

#include <math.h>

static size_t fan_in(const graph *net, const graph_node *filter)
{
    return net->tensors[filter->weight].count / (size_t)filter->shape.channels;
}

/* It picks among its source's values, so it keeps their grid. */
static bool only_selects(graph_op op)
{
    return op == GRAPH_MAX_POOL || op == GRAPH_UPSAMPLE || op == GRAPH_FLATTEN || op == GRAPH_RELU;
}

/* The filters that give the outputs, and all after them, stay float: one grid would be too coarse
 * for both box offsets and logits, and would cap a regressor at what calibration saw. */
static void mark_heads(const graph *net, bool *head)
{
    for (int i = 0; i < net->output_count; i++)
        head[net->outputs[i].node] = true;
    for (int i = net->node_count - 1; i >= 0; i--) {
        const graph_node *node = &net->nodes[i];
        for (int s = 0; head[i] && !node_is_filter(node) && s < node->source_count; s++)
            head[node->sources[s]] = true;
    }
}

/* Between filters, a layer runs on bytes if it is given bytes and ONNX Runtime has a kernel. */
static bool runs_on_integers(const graph *net, const node_plan *plan, int index)
{
    const graph_node *node = &net->nodes[index];
    if (node_is_filter(node)) /* a lone input is a measurement, which must not be clipped */
        return fan_in(net, node) > 1;
    for (int s = 0; s < node->source_count; s++)
        if (!plan[node->sources[s]].integer)
            return false;
    switch (node->op) {
    case GRAPH_RELU:
        return node_sole_reader(net, node->sources[0]) == index &&
               !only_selects(net->nodes[node->sources[0]].op);
    case GRAPH_INPUT:
    case GRAPH_CONSTANT:
    case GRAPH_BATCH_NORM:
    case GRAPH_LAYER_NORM:
    case GRAPH_ELU:
    case GRAPH_GELU:
        return false;
    default:
        return true;
    }
}

/* Below this, the activation that reads the node gives the same, to within 0.005. */
static float activation_floor(const graph *net, int index)
{
    do
        index = node_sole_reader(net, index);
    while (index != GRAPH_NONE && net->nodes[index].op == GRAPH_MAX_POOL);
    switch (index == GRAPH_NONE ? GRAPH_INPUT : net->nodes[index].op) {
    case GRAPH_RELU:
        return 0;
    case GRAPH_GELU:
        return -3;
    case GRAPH_ELU:
    case GRAPH_SIGMOID:
        return -5.5f;
    case GRAPH_SILU:
        return -7.5f;
    default:
        return -INFINITY;
    }
}

/* Pixels, also when shifted and scaled, span black to white whatever calibration saw. Gives the
 * node's value where the picture has this level, or NAN if it is not such a node. */
static float value_at_level(const graph *net, int index, int channel, float level)
{
    float gain = 1, shift = 0;
    for (; index != net->inputs[0].node; index = net->nodes[index].sources[0]) {
        const graph_node *node = &net->nodes[index];
        if (node->op != GRAPH_ADD && node->op != GRAPH_MULTIPLY)
            return NAN;
        const graph_node *other = &net->nodes[node->sources[1]];
        if (other->op != GRAPH_CONSTANT)
            return NAN;
        const float constant = net->tensors[other->weight].values[channel % other->shape.channels];
        if (node->op == GRAPH_ADD)
            shift += gain * constant;
        else
            gain *= constant;
    }
    return gain * level + shift;
}

static value_range widened_to_all_pixels(const graph *net, int index, value_range range)
{
    while (net->nodes[index].op == GRAPH_FLATTEN)
        index = net->nodes[index].sources[0];
    for (int channel = 0; channel < graph_input_shape(net, 0).channels; channel++)
        for (int level = 0; level <= 1; level++) {
            const float value = value_at_level(net, index, channel, level);
            range = (value_range){fminf(range.low, value), fmaxf(range.high, value)};
        }
    return range;
}

static byte_grid grid_over(value_range range)
{
    const float step = fmaxf((range.high - range.low) / UINT8_MAX, 1e-12f);
    return (byte_grid){step, (uint8_t)lroundf(-range.low / step)};
}

/* The picture's bytes serve as they are for a node that treats all three channels alike. */
static void plan_picture(const graph *net, int index, node_plan *plan)
{
    const float black = value_at_level(net, index, 0, 0), white = value_at_level(net, index, 0, 1);
    if (!(black <= 0 && white > 0))
        return;
    for (int channel = 1; channel < graph_input_shape(net, 0).channels; channel++)
        if (value_at_level(net, index, channel, 0) != black ||
            value_at_level(net, index, channel, 1) != white)
            return;
    plan->is_picture = true;
    plan->grid = grid_over((value_range){black, white});
    plan->remainder = black + (float)plan->grid.zero * plan->grid.step;
}

static integer_filter quantise_filter(const graph *net, const graph_node *filter,
                                      const node_plan *source, const calibration *seen)
{
    const float input_step = source->grid.step;
    const graph_tensor *weights = &net->tensors[filter->weight];
    const int channels = weights->sides[0], inputs = weights->sides[1];
    const size_t count = fan_in(net, filter), taps = count / (size_t)inputs;
    const integer_filter out = {g_new(int8_t, weights->count), g_new(int32_t, channels),
                                g_new(float, channels), g_new(float, channels)};
    for (int c = 0; c < channels; c++) {
        const float *exact = weights->values + c * count;
        int8_t *rounded = out.weights + c * count;
        double bias = net->tensors[filter->bias].values[c];
        float largest = 0;
        for (size_t i = 0; i < count; i++)
            largest = MAX(largest, fabsf(exact[i]));
        /* A channel with next to no weights must still hold its bias in 32 bits, beside the sum. */
        const float least_step = fmaxf((float)fabs(bias) / input_step * 0x1p-29f, 1e-20f);
        const float step = fmaxf(largest / QUANTISE_MAX_WEIGHT, least_step);

        /* What rounding takes from the mean output goes into the bias (Nagel and others, 2019). */
        const int first_input = c / (channels / filter->groups) * inputs;
        for (int input = 0; input < inputs; input++) {
            float lost = 0;
            for (size_t tap = 0; tap < taps; tap++, exact++, rounded++) {
                *rounded = (int8_t)lrintf(*exact / step);
                lost += *exact - *rounded * step;
                bias += *rounded * step * source->remainder;
            }
            bias += lost * calibration_mean(seen, filter->sources[0], first_input + input);
        }
        out.weight_steps[c] = step;
        out.bias_steps[c] = input_step * step;
        out.bias[c] = (int32_t)lrint(bias / out.bias_steps[c]);
    }
    return out;
}

node_plan *quantise_plan(const graph *net, const calibration *seen, const export_options *options)
{
    g_autofree bool *head = SCRATCH(bool, net->node_count);
    mark_heads(net, head);
    node_plan *plan = g_new0(node_plan, net->node_count);
    for (int i = 0; i < net->node_count; i++) {
        const graph_node *node = &net->nodes[i];
        const value_range range = calibration_range(seen, i, activation_floor(net, i));
        plan[i].integer = i >= options->float_share * net->node_count && !head[i] &&
                          runs_on_integers(net, plan, i);
        plan[i].grid = plan[i].integer && only_selects(node->op)
                           ? plan[node->sources[0]].grid
                           : grid_over(widened_to_all_pixels(net, i, range));
        if (options->takes_bytes)
            plan_picture(net, i, &plan[i]);
        if (plan[i].integer && node_is_filter(node))
            plan[i].filter = quantise_filter(net, node, &plan[node->sources[0]], seen);
    }
    return plan;
}

void quantise_release(const graph *net, node_plan *plan)
{
    for (int i = 0; i < net->node_count; i++) {
        g_free(plan[i].filter.weights);
        g_free(plan[i].filter.bias);
        g_free(plan[i].filter.weight_steps);
        g_free(plan[i].filter.bias_steps);
    }
    g_free(plan);
}
