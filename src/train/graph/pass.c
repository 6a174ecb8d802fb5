/* One pass through a graph, forward and back. */
#include "base/random.h"
#include "base/status.h"
#include "train/graph/state.h"

#include <glib.h>

typedef struct {
    engine *runner;
    bridge *torch;
    const engine_batch *batch;
    bool training;
    bridge_tensor *values;  /* of each node */
    bridge_tensor *tensors; /* each of the graph's, once it has been used */
} pass;

static bridge_shape batch_shape(graph_shape shape, int samples)
{
    return (bridge_shape){samples, shape.channels, shape.height, shape.width};
}

static bridge_tensor use_tensor(pass *run, int index, bridge_type type)
{
    if (index == GRAPH_NONE)
        return BRIDGE_NONE;
    engine *runner = run->runner;
    if (run->tensors[index] != BRIDGE_NONE)
        return bridge_convert(run->torch, run->tensors[index], type);
    const graph_tensor *tensor = &runner->net->tensors[index];
    const engine_part part = state_part_of(tensor, run->batch->mode == ENGINE_EVALUATE_AVERAGED);
    const bridge_tensor value = bridge_convert(run->torch, state_view(runner, part, index), type);
    if (run->training && graph_tensor_trains(tensor)) {
        bridge_track(run->torch, value);
        runner->tracked[runner->tracked_count++] =
            (bridge_pair){value, state_view(runner, ENGINE_GRADIENTS, index)};
    }
    return run->tensors[index] = value;
}

static bridge_tensor run_input(pass *run, int index)
{
    const graph *net = run->runner->net;
    int port = 0;
    while (net->inputs[port].node != index)
        port++;
    const engine_input *input = &run->batch->inputs[port];
    const bridge_shape shape = batch_shape(net->nodes[index].shape, run->batch->samples);
    const bridge_tensor staged = bridge_stage(run->torch, shape, BRIDGE_FLOAT32);
    float *values = bridge_data(run->torch, staged);
    if (input->planes)
        bridge_copy(run->torch, staged,
                    bridge_borrow(run->torch, input->planes, shape, run->batch->channels_last));
    else if (values)
        for (size_t i = 0; i < graph_shape_count(net->nodes[index].shape) * shape.samples; i++)
            values[i] = input->pixels[i] / 255.0F;
    return bridge_convert(run->torch, staged, run->runner->plan[index].type);
}

/* What dropping multiplies by. */
static bridge_tensor draw_mask(pass *run, int index)
{
    const graph_node *node = &run->runner->net->nodes[index];
    const graph_shape shape = node->op == GRAPH_DROPOUT ? node->shape : (graph_shape){1, 1, 1, 0};
    const bridge_tensor staged =
        bridge_stage(run->torch, batch_shape(shape, run->batch->samples), BRIDGE_FLOAT32);
    float *mask = bridge_data(run->torch, staged);
    const random_stream seeded = random_seeded(run->runner->seed);
    const random_stream of_node = random_fork(&seeded, (uint64_t)index);
    for (int sample = 0; mask && sample < run->batch->samples; sample++) {
        random_stream stream = random_fork(&of_node, run->batch->first_sample + (uint64_t)sample);
        for (size_t i = 0; i < graph_shape_count(shape); i++)
            *mask++ = random_chance(&stream, node->rate) ? 0 : (float)(1 / (1 - node->rate));
    }
    return bridge_convert(run->torch, staged, run->runner->plan[index].type);
}

static bridge_tensor run_node(pass *run, int index)
{
    const graph *net = run->runner->net;
    const graph_node *node = &net->nodes[index];
    const bridge_type type = run->runner->plan[index].type;
    if (node->op == GRAPH_INPUT)
        return run_input(run, index);
    if (node->op == GRAPH_CONSTANT)
        return use_tensor(run, node->weight, type);

    const bridge_type tensor_type = node->op == GRAPH_BATCH_NORM ? BRIDGE_FLOAT32 : type;
    bridge_operands with = {.weight = use_tensor(run, node->weight, tensor_type)};
    with.bias = use_tensor(run, node->bias, tensor_type);
    with.mean = use_tensor(run, node->mean, tensor_type);
    with.variance = use_tensor(run, node->variance, tensor_type);
    for (int i = 0; i < node->source_count; i++)
        with.sources[i] = bridge_convert(run->torch, run->values[node->sources[i]], type);
    /* One value for each channel has no variance. */
    with.batch_figures = node->op == GRAPH_BATCH_NORM && run->training &&
                         !net->tensors[node->weight].frozen &&
                         run->batch->samples * node->shape.height * node->shape.width > 1;

    graph_node applied = *node;
    if (node->op == GRAPH_DROPOUT || node->op == GRAPH_DROP_PATH) {
        if (!run->training || node->rate == 0)
            return with.sources[0];
        applied.op = GRAPH_MULTIPLY;
        with.sources[1] = draw_mask(run, index);
    }
    const bridge_tensor value = bridge_apply(run->torch, &applied, &with);
    for (int i = 0; i < node->source_count; i++)
        bridge_release(run->torch, with.sources[i]);
    return value;
}

/* A node's value in host memory, which lasts as long as *holder. */
static float *fetch(pass *run, int node, bool channels_last, bridge_tensor *holder)
{
    const bridge_shape shape =
        batch_shape(run->runner->net->nodes[node].shape, run->batch->samples);
    *holder = bridge_stage(run->torch, shape, BRIDGE_FLOAT32);
    float *values = bridge_data(run->torch, *holder);
    bridge_copy(run->torch, bridge_borrow(run->torch, values, shape, channels_last),
                run->values[node]);
    return bridge_data(run->torch, *holder);
}

static void show(pass *run, int node)
{
    bridge_tensor holder;
    const float *values = fetch(run, node, false, &holder);
    const size_t count = graph_shape_count(run->runner->net->nodes[node].shape);
    if (values)
        run->batch->watch(run->batch->watch_context, node, values,
                          count * (size_t)run->batch->samples);
    bridge_release(run->torch, holder);
}

static alight_status check_batch(const graph *net, const engine_batch *batch, alight_error *error)
{
    if (batch->samples < 1)
        return alight_fail(error, ALIGHT_BAD_INPUT, "a batch needs at least one sample");
    for (int i = 0; i < net->input_count; i++)
        if (!batch->inputs[i].planes == !batch->inputs[i].pixels)
            return alight_fail(error, ALIGHT_BAD_INPUT, "the input %s needs planes or pixels",
                               net->inputs[i].name);
    return ALIGHT_OK;
}

alight_status engine_forward(engine *runner, const engine_batch *batch, alight_error *error)
{
    const graph *net = runner->net;
    alight_status status = check_batch(net, batch, error);
    if (status != ALIGHT_OK)
        return status;
    pass run = {runner,
                runner->torch,
                batch,
                batch->mode == ENGINE_TRAIN,
                g_new0(bridge_tensor, net->node_count),
                g_new0(bridge_tensor, net->tensor_count)};
    bridge_release_after(run.torch, runner->last_lasting);
    runner->tracked_count = 0;
    bridge_record(run.torch, run.training);
    for (int i = 0; i < net->node_count; i++) {
        run.values[i] = run_node(&run, i);
        if (batch->watch)
            show(&run, i);
        for (int j = 0; j < net->nodes[i].source_count; j++) {
            const int source = net->nodes[i].sources[j];
            if (runner->plan[source].last_reader == i && net->nodes[source].op != GRAPH_CONSTANT)
                bridge_release(run.torch, run.values[source]);
        }
    }
    bridge_record(run.torch, false);
    for (int i = 0; i < net->output_count; i++) {
        bridge_tensor holder;
        runner->results[i] = run.values[net->outputs[i].node];
        runner->outputs[i] = fetch(&run, net->outputs[i].node, batch->channels_last, &holder);
    }
    g_free(run.values);
    g_free(run.tensors);
    status = bridge_status(run.torch, error);
    runner->can_go_back = run.training && status == ALIGHT_OK;
    runner->samples = batch->samples;
    runner->channels_last = batch->channels_last;
    return status;
}

const float *engine_output(const engine *runner, int output)
{
    return runner->outputs[output];
}

alight_status engine_backward(engine *runner, const float *const *gradients, alight_error *error)
{
    if (!runner->can_go_back)
        return alight_fail(error, ALIGHT_BAD_INPUT, "a backward pass needs a training pass first");
    bridge *torch = runner->torch;
    bridge_pair outputs[GRAPH_MAX_PORTS];
    int count = 0;
    for (int i = 0; i < runner->net->output_count; i++) {
        if (!gradients[i])
            continue;
        const bridge_shape shape = batch_shape(graph_output_shape(runner->net, i), runner->samples);
        const bridge_tensor given =
            bridge_borrow(torch, gradients[i], shape, runner->channels_last);
        outputs[count++] =
            (bridge_pair){runner->results[i], bridge_convert(torch, given, BRIDGE_FLOAT32)};
    }
    bridge_backward(torch, outputs, count, runner->tracked, runner->tracked_count,
                    runner->has_gradients);
    runner->has_gradients = true;
    runner->can_go_back = false;
    return bridge_status(torch, error);
}
