#include "train/graph/conv.h"

#include "train/graph/winograd.h"

#include <glib.h>

enum { SOURCE, WEIGHT, BIAS, OPERANDS };
enum { WIDEST_FAST_KERNEL = 3 };

/* With fewer outputs than this for a thread, adding up the threads' gradients costs too much. */
enum { LEAST_PLACES_PER_SHARE = 512 };

static bridge_tensor zeros(bridge *torch, const conv_op *op, bridge_shape shape)
{
    const bridge_tensor tensor = bridge_stage(torch, shape, op->type);
    bridge_clear(torch, tensor);
    return tensor;
}

/* A stride keeps some of the outputs of a stride of 1, and the others have no gradient. */
static void depthwise_by_source(bridge *torch, const conv_op *op, const bridge_tensor *operands,
                                bridge_tensor gradient, bridge_tensor *found)
{
    graph_node dense = op->node;
    if (dense.stride > 1) {
        bridge_shape shape = op->source;
        shape.height += 2 * dense.padding - dense.kernel + 1;
        shape.width += 2 * dense.padding - dense.kernel + 1;
        const bridge_tensor spread = zeros(torch, op, shape);
        const bridge_window kept = {0, 0, dense.shape.height, dense.shape.width, dense.stride};
        bridge_copy(torch, bridge_crop(torch, spread, kept), gradient);
        gradient = spread;
        dense.stride = 1;
    }
    bridge_conv_gradients(torch, &dense, operands[SOURCE], operands[WEIGHT], gradient,
                          (const bool[OPERANDS]){[SOURCE] = true}, 1, found);
}

/* The part of the padded source that some taps of the kernel see. */
static bridge_tensor seen_by(bridge *torch, const conv_op *op, bridge_tensor source,
                             bridge_window taps)
{
    const graph_node *node = &op->node;
    bridge_shape shape = op->source;
    shape.height = (node->shape.height - 1) * node->stride + taps.height;
    shape.width = (node->shape.width - 1) * node->stride + taps.width;
    const int64_t top = taps.top - node->padding, left = taps.left - node->padding;
    bridge_window from = {MAX(top, 0), MAX(left, 0), .step = 1};
    from.height = MIN(top + shape.height, op->source.height) - from.top;
    from.width = MIN(left + shape.width, op->source.width) - from.left;
    const bridge_window to = {from.top - top, from.left - left, from.height, from.width, 1};
    const bridge_tensor seen = zeros(torch, op, shape);
    bridge_copy(torch, bridge_crop(torch, seen, to), bridge_crop(torch, source, from));
    return seen;
}

/* A few columns of the kernel at a time, leaving out the taps that see nothing but padding. */
static void depthwise_by_weights(bridge *torch, const conv_op *op, const bridge_tensor *operands,
                                 bridge_tensor gradient, bridge_tensor *found)
{
    const graph_node *node = &op->node;
    const bool wanted[OPERANDS] = {false, true, bridge_is_tracked(torch, operands[BIAS])};
    if (node->kernel <= MIN(WIDEST_FAST_KERNEL, MIN(op->source.height, op->source.width))) {
        bridge_conv_gradients(torch, node, operands[SOURCE], operands[WEIGHT], gradient, wanted, 1,
                              found);
        return;
    }
    graph_node unpadded = *node;
    unpadded.padding = 0;
    const int64_t channels = op->source.channels;
    const bridge_tensor all =
        zeros(torch, op, (bridge_shape){channels, 1, node->kernel, node->kernel});
    bridge_window taps = {.top = MAX(node->padding - (node->shape.height - 1) * node->stride, 0),
                          .left = MAX(node->padding - (node->shape.width - 1) * node->stride, 0),
                          .step = 1};
    taps.height = MIN(node->kernel, op->source.height + node->padding) - taps.top;
    const int64_t end = MIN(node->kernel, op->source.width + node->padding);
    for (; taps.left < end; taps.left += taps.width) {
        taps.width = MIN(WIDEST_FAST_KERNEL, end - taps.left);
        const bridge_tensor form =
            bridge_stage(torch, (bridge_shape){channels, 1, taps.height, taps.width}, op->type);
        bridge_conv_gradients(torch, &unpadded, seen_by(torch, op, operands[SOURCE], taps), form,
                              gradient, wanted, 1, found);
        bridge_copy(torch, bridge_crop(torch, all, taps), found[WEIGHT]);
    }
    found[WEIGHT] = all;
}

/* Only in training: what is scored and exported must be the plain filter's. */
static bool uses_winograd(bridge *torch, const conv_op *op, const bridge_tensor *operands)
{
    return operands[BIAS] == BRIDGE_NONE && winograd_suits(op) &&
           bridge_is_tracked(torch, operands[WEIGHT]);
}

static void derivative(bridge *torch, const void *context, const bridge_tensor *operands,
                       bridge_tensor gradient, bridge_tensor *found)
{
    const conv_op *op = context;
    const graph_node *node = &op->node;
    bool wanted[OPERANDS];
    for (int i = 0; i < OPERANDS; i++)
        wanted[i] = bridge_is_tracked(torch, operands[i]);
    if (node->groups > 1 && node->groups == op->source.channels &&
        node->groups == node->shape.channels && node->padding < node->kernel) {
        if (wanted[SOURCE])
            depthwise_by_source(torch, op, operands, gradient, found);
        if (wanted[WEIGHT] || wanted[BIAS])
            depthwise_by_weights(torch, op, operands, gradient, found);
        return;
    }
    if (uses_winograd(torch, op, operands)) {
        if (wanted[SOURCE])
            found[SOURCE] = winograd_by_source(torch, op, operands[WEIGHT], gradient);
        found[WEIGHT] = winograd_by_weight(torch, op, operands[SOURCE], gradient);
        return;
    }
    const int64_t each = op->source.samples / op->threads;
    const bool even = each > 0 && (each >= 4 || op->source.samples % op->threads == 0);
    const bool shared =
        even && each * node->shape.height * node->shape.width >= LEAST_PLACES_PER_SHARE;
    bridge_conv_gradients(torch, node, operands[SOURCE], operands[WEIGHT], gradient, wanted,
                          shared ? op->threads : 1, found);
}

bridge_tensor conv_apply(bridge *torch, const conv_op *op, const bridge_operands *operands)
{
    const bridge_tensor used[OPERANDS] = {operands->sources[0], operands->weight, operands->bias};
    const bridge_tensor result = uses_winograd(torch, op, used)
                                     ? winograd_apply(torch, op, used[SOURCE], used[WEIGHT])
                                     : bridge_apply(torch, &op->node, operands);
    return bridge_attach(torch, result, used, OPERANDS, derivative, op, sizeof *op);
}
