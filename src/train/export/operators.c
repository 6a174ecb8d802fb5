#include "train/export/operators.h"

#include "train/export/channels_last.h"
#include "train/export/fold.h"

#include <math.h>

typedef struct {
    const draft *file;
    const graph *net;
    const node_plan *plan;
    bool takes_bytes;
    const char **bytes;   /* each integer node's value, before it is dequantised */
    const char **exact;   /* each node's value, as its readers in float take it */
    const char **on_grid; /* and after rounding to bytes, once that was asked for */
} writer;

static bool is_integer(const writer *w, int node)
{
    return w->plan && w->plan[node].integer;
}

/* op is QuantizeLinear or DequantizeLinear. */
static const char *converted(const draft *file, const char *op, const char *value, byte_grid grid)
{
    const char *step = draft_scalar(file, grid.step);
    const char *zero = draft_tensor(file, draft_text(file, "%s:zero", step), DRAFT_UINT8,
                                    (draft_shape){0}, draft_copy(file, &grid.zero, 1));
    return DRAFT_VALUE(file, op, value, step, zero);
}

static const char *as_bytes(const draft *file, const char *value, byte_grid grid)
{
    return converted(file, "QuantizeLinear", value, grid);
}

static const char *as_floats(const draft *file, const char *bytes, byte_grid grid)
{
    return converted(file, "DequantizeLinear", bytes, grid);
}

static const char *through_bytes(const draft *file, const char *value, byte_grid grid)
{
    return as_floats(file, as_bytes(file, value, grid), grid);
}

static const char *picture_on_grid(const writer *w, int node)
{
    return as_floats(w->file, to_channels_first(w->file, w->net->inputs[0].name),
                     w->plan[node].grid);
}

draft_shape operators_tensor_shape(const graph_tensor *tensor)
{
    draft_shape shape = {.rank = tensor->rank};
    memcpy(shape.sides, tensor->sides, sizeof shape.sides);
    return shape;
}

static const char *float_tensor(const writer *w, int index)
{
    const graph_tensor *tensor = &w->net->tensors[index];
    return draft_tensor(w->file, tensor->name, DRAFT_FLOAT, operators_tensor_shape(tensor),
                        tensor->values);
}

/* A source of the node `reader`, on the grid if that is an integer layer, and with two more axes if
 * it is a vector among maps. */
static const char *operand(const writer *w, int reader, int place)
{
    const draft *file = w->file;
    const int source = w->net->nodes[reader].sources[place];
    const graph_node *node = &w->net->nodes[source];
    const bool widen = node->shape.flat && !w->net->nodes[reader].shape.flat;
    if (node->op == GRAPH_CONSTANT) {
        const graph_tensor *tensor = &w->net->tensors[node->weight];
        const draft_shape shape = {widen ? 4 : 2, {1, node->shape.channels, 1, 1}};
        return draft_tensor(file, draft_text(file, "%s:%d", tensor->name, reader), DRAFT_FLOAT,
                            shape, tensor->values);
    }
    const char *value = w->exact[source];
    if (is_integer(w, reader)) {
        if (!w->on_grid[source])
            w->on_grid[source] = w->plan[source].is_picture
                                     ? picture_on_grid(w, source)
                                     : through_bytes(file, value, w->plan[source].grid);
        value = w->on_grid[source];
    }
    if (!widen)
        return value;
    static const int64_t axes[] = {2, 3};
    const char *name = draft_text(file, "axes_%d_%d", reader, place);
    return DRAFT_VALUE(file, "Unsqueeze", value,
                       draft_tensor(file, name, DRAFT_INT64, (draft_shape){1, {2}}, axes));
}

/* Dequantises `integers`, which are the tensor of that name or another arrangement of it. */
static const char *per_channel(const draft *file, const char *integers, const char *name,
                               draft_type type, int count, const float *steps)
{
    const draft_shape channels = {1, {count}};
    const char *scales = draft_tensor(file, draft_text(file, "%s" OPERATORS_STEPS_SUFFIX, name),
                                      DRAFT_FLOAT, channels, steps);
    const char *zeros = type == DRAFT_INT32
                            ? NULL
                            : draft_tensor(file, draft_text(file, "%s:zeros", name), type, channels,
                                           draft_alloc(file, (size_t)count));
    Onnx__NodeProto *node = DRAFT_NODE(file, "DequantizeLinear", integers, scales, zeros);
    draft_int(file, node, "axis", 0);
    return node->output[0];
}

static void set_window(const draft *file, Onnx__NodeProto *op, const graph_node *node, bool by_rows)
{
    const int64_t k = node->kernel, s = node->stride, p = node->padding;
    draft_ints(file, op, "kernel_shape", (const int64_t[]){k, by_rows ? 1 : k}, 2);
    draft_ints(file, op, "strides", (const int64_t[]){s, by_rows ? 1 : s}, 2);
    draft_ints(file, op, "pads", (const int64_t[]){p, p, p, p}, 4);
}

static bool cuts_patches(const writer *w, int index)
{
    const graph_node *node = &w->net->nodes[index];
    return is_integer(w, index) && w->plan[node->sources[0]].is_picture && !node->shape.flat &&
           node->kernel == node->stride && node->kernel % 4 == 0 && node->padding == 0 &&
           node->groups == 1 && graph_input_shape(w->net, 0).width % node->kernel == 0;
}

static bool is_pointwise_head(const writer *w, int index)
{
    const graph_node *node = &w->net->nodes[index];
    return w->takes_bytes && !is_integer(w, index) && is_integer(w, node->sources[0]) &&
           !node->shape.flat && node->kernel == 1 && node->stride == 1 && node->groups == 1;
}

/* A linear layer on a map is a 1x1 convolution. */
static const char *filter(const writer *w, int index, const char *x)
{
    const draft *file = w->file;
    const graph_node *node = &w->net->nodes[index];
    const graph_tensor *weight = &w->net->tensors[node->weight];
    const graph_tensor *bias = &w->net->tensors[node->bias];
    const draft_shape shape = {node->shape.flat ? 2 : 4,
                               {weight->sides[0], weight->sides[1], node->kernel, node->kernel}};
    const int source = node->sources[0], channels = weight->sides[0];
    const bool by_rows = cuts_patches(w, index);
    const char *weights, *biases;
    if (is_integer(w, index)) {
        const integer_filter numbers = w->plan[index].filter;
        weights = draft_tensor(file, weight->name, DRAFT_INT8, shape, numbers.weights);
        if (by_rows) {
            weights = patch_rows_of_weights(file, weights, node->kernel);
            x = as_floats(file, patch_rows_of_picture(file, w->net->inputs[0].name, node->kernel),
                          w->plan[source].grid);
        }
        weights =
            per_channel(file, weights, weight->name, DRAFT_INT8, channels, numbers.weight_steps);
        biases =
            draft_tensor(file, bias->name, DRAFT_INT32, operators_tensor_shape(bias), numbers.bias);
        biases = per_channel(file, biases, bias->name, DRAFT_INT32, channels, numbers.bias_steps);
    } else {
        weights = draft_tensor(file, weight->name, DRAFT_FLOAT, shape, weight->values);
        biases = float_tensor(w, node->bias);
    }
    if (is_pointwise_head(w, index)) {
        x = as_floats(file, to_channels_last(file, w->bytes[source]), w->plan[source].grid);
        return pointwise_product(file, x, weights, biases);
    }
    Onnx__NodeProto *op = DRAFT_NODE(file, node->shape.flat ? "Gemm" : "Conv", x, weights, biases);
    op->name = (char *)node->name;
    if (node->shape.flat) {
        draft_int(file, op, "transB", 1);
    } else {
        set_window(file, op, node, by_rows);
        draft_int(file, op, "group", node->groups);
    }
    return op->output[0];
}

static const char *norm(const writer *w, const graph_node *node, const char *x)
{
    const draft *file = w->file;
    const bool batch = node->op == GRAPH_BATCH_NORM, turn = !batch && !node->shape.flat;
    if (turn)
        x = to_channels_last(file, x);
    const char *inputs[6] = {x};
    const int tensors[] = {node->weight, node->bias, node->mean, node->variance};
    for (int i = 0; i < (batch ? 4 : 2); i++)
        inputs[i + 1] = float_tensor(w, tensors[i]);
    Onnx__NodeProto *op =
        draft_node(file, batch ? "BatchNormalization" : "LayerNormalization", inputs);
    draft_float(file, op, "epsilon", node->epsilon);
    return turn ? to_channels_first(file, op->output[0]) : op->output[0];
}

static const char *pool(const draft *file, const graph_node *node, const char *x)
{
    Onnx__NodeProto *op = DRAFT_NODE(file, "MaxPool", x);
    set_window(file, op, node, false);
    return op->output[0];
}

static const char *upsample(const draft *file, int factor, const char *x)
{
    const float factors[] = {1, 1, factor, factor};
    const char *name = draft_text(file, "factors_%zu", file->graph->n_node);
    draft_tensor(file, name, DRAFT_FLOAT, (draft_shape){1, {4}},
                 draft_copy(file, factors, sizeof factors));
    Onnx__NodeProto *op = DRAFT_NODE(file, "Resize", x, "", name);
    draft_string(file, op, "mode", "nearest");
    draft_string(file, op, "coordinate_transformation_mode", "asymmetric");
    draft_string(file, op, "nearest_mode", "floor");
    return op->output[0];
}

static const char *silu(const draft *file, const char *x, bool integer)
{
    const char *gate = DRAFT_VALUE(file, "Sigmoid", x);
    if (integer)
        gate = through_bytes(file, gate, (byte_grid){1.0f / UINT8_MAX, 0});
    return DRAFT_VALUE(file, "Mul", x, gate);
}

/* In the order that runtimes recognise and fuse. */
static const char *gelu(const draft *file, const char *x)
{
    const char *y = DRAFT_VALUE(file, "Div", x, draft_scalar(file, (float)M_SQRT2));
    y = DRAFT_VALUE(file, "Erf", y);
    y = DRAFT_VALUE(file, "Add", y, draft_scalar(file, 1));
    y = DRAFT_VALUE(file, "Mul", x, y);
    return DRAFT_VALUE(file, "Mul", y, draft_scalar(file, 0.5f));
}

/* Those that are one operator on the node's sources. */
static const char *plain(const draft *file, const graph_node *node, const char *const *inputs)
{
    static const char *const names[] = {
        [GRAPH_GLOBAL_AVERAGE] = "GlobalAveragePool",
        [GRAPH_CONCAT] = "Concat",
        [GRAPH_ADD] = "Add",
        [GRAPH_MULTIPLY] = "Mul",
        [GRAPH_FLATTEN] = "Flatten",
        [GRAPH_RELU] = "Relu",
        [GRAPH_LEAKY_RELU] = "LeakyRelu",
        [GRAPH_ELU] = "Elu",
        [GRAPH_SIGMOID] = "Sigmoid",
    };
    Onnx__NodeProto *op = draft_node(file, names[node->op], inputs);
    if (node->op == GRAPH_CONCAT)
        draft_int(file, op, "axis", 1);
    if (node->op == GRAPH_LEAKY_RELU)
        draft_float(file, op, "alpha", node->rate);
    return op->output[0];
}

static const char *layer(const writer *w, int index)
{
    const graph_node *node = &w->net->nodes[index];
    const char *inputs[GRAPH_MAX_SOURCES + 1] = {0};
    for (int s = 0; s < node->source_count; s++)
        inputs[s] = operand(w, index, s);
    switch (node->op) {
    case GRAPH_INPUT:
        return w->plan && w->plan[index].is_picture ? picture_on_grid(w, index) : node->name;
    case GRAPH_CONSTANT:
    case GRAPH_DROPOUT: /* these two are folded away */
    case GRAPH_DROP_PATH:
        return node->name;
    case GRAPH_CONV:
    case GRAPH_LINEAR:
        return filter(w, index, inputs[0]);
    case GRAPH_BATCH_NORM:
    case GRAPH_LAYER_NORM:
        return norm(w, node, inputs[0]);
    case GRAPH_MAX_POOL:
        return pool(w->file, node, inputs[0]);
    case GRAPH_UPSAMPLE:
        return upsample(w->file, node->stride, inputs[0]);
    case GRAPH_SILU:
        return silu(w->file, inputs[0], is_integer(w, index));
    case GRAPH_GELU:
        return gelu(w->file, inputs[0]);
    case GRAPH_GLOBAL_AVERAGE:
    case GRAPH_CONCAT:
    case GRAPH_ADD:
    case GRAPH_MULTIPLY:
    case GRAPH_FLATTEN:
    case GRAPH_RELU:
    case GRAPH_LEAKY_RELU:
    case GRAPH_ELU:
    case GRAPH_SIGMOID:
        return plain(w->file, node, inputs);
    }
    g_assert_not_reached();
}

static const char *integer_layer(const writer *w, int index)
{
    const graph_node *node = &w->net->nodes[index];
    if (node->op == GRAPH_UPSAMPLE && w->takes_bytes)
        return repeated_pixels(w->file, w->bytes[node->sources[0]], node->shape.channels,
                               node->stride);
    return node->op == GRAPH_RELU ? w->bytes[node->sources[0]]
                                  : as_bytes(w->file, layer(w, index), w->plan[index].grid);
}

void operators_write(const draft *file, const graph *net, const node_plan *plan, bool takes_bytes)
{
    const size_t bytes = (size_t)net->node_count * sizeof(char *);
    const writer w = {file,
                      net,
                      plan,
                      takes_bytes,
                      draft_alloc(file, bytes),
                      draft_alloc(file, bytes),
                      draft_alloc(file, bytes)};
    for (int i = 0; i < net->node_count; i++) {
        if (is_integer(&w, i)) {
            w.bytes[i] = integer_layer(&w, i);
            w.exact[i] = w.on_grid[i] = as_floats(file, w.bytes[i], plan[i].grid);
        } else {
            w.exact[i] = layer(&w, i);
        }
    }
    for (int i = 0; i < net->output_count; i++)
        DRAFT_NODE(file, "Identity", w.exact[net->outputs[i].node])->output[0] =
            (char *)net->outputs[i].name;
}
