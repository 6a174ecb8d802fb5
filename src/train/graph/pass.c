/* One pass through a graph, forward and back. */
#include "base/random.h"
#include "base/status.h"
#include "train/graph/conv.h"
#include "train/graph/feed.h"
#include "train/graph/fused_norm.h"
#include "train/graph/plan.h"
#include "train/graph/process.h"
#include "train/graph/state.h"

#include <glib.h>

typedef struct {
    engine *runner;
    bridge *torch;
    const engine_batch *batch;
    bool training;
    plan *steps;
    bridge_tensor *values; /* of each node */
} pass;

static bridge_shape batch_shape(graph_shape shape, int samples)
{
    return (bridge_shape){samples, shape.channels, shape.height, shape.width};
}

static bridge_tensor view_tensor(pass *run, int index)
{
    const bool averaged = run->batch->mode == ENGINE_EVALUATE_AVERAGED;
    const engine_part part = state_part_of(&run->runner->net->tensors[index], averaged);
    return state_view(run->runner, part, index);
}

static bridge_tensor use_tensor(pass *run, int index, bridge_type type)
{
    if (index == GRAPH_NONE)
        return BRIDGE_NONE;
    engine *runner = run->runner;
    const bridge_tensor value = bridge_convert(run->torch, view_tensor(run, index), type);
    if (run->training && graph_tensor_trains(&runner->net->tensors[index])) {
        bridge_track(run->torch, value);
        runner->tracked[runner->tracked_count++] =
            (bridge_pair){value, state_view(runner, ENGINE_GRADIENTS, index)};
    }
    return value;
}

static bridge_tensor run_feed(pass *run, int index)
{
    const graph *net = run->runner->net;
    const int input = run->steps[index].first, channels = net->nodes[input].shape.channels;
    float *scale = g_new0(float, 3 * channels);
    float *shift = scale + channels, *constant = shift + channels;
    for (int c = 0; c < channels; c++)
        scale[c] = 1;
    /* From the last node back to the input. */
    for (int i = index; i != input; i = net->nodes[i].sources[0]) {
        const bridge_shape vector = {1, channels, 1, 1};
        bridge_copy(run->torch, bridge_borrow(run->torch, constant, vector, true),
                    view_tensor(run, net->nodes[net->nodes[i].sources[1]].weight));
        for (int c = 0; c < channels; c++) {
            if (net->nodes[i].op == GRAPH_ADD)
                shift[c] += scale[c] * constant[c];
            else
                scale[c] *= constant[c];
        }
    }
    int port = 0;
    while (net->inputs[port].node != input)
        port++;
    const bridge_tensor value =
        feed_input(run->torch, &run->batch->inputs[port], run->batch->channels_last,
                   batch_shape(net->nodes[input].shape, run->batch->samples),
                   run->steps[index].type, scale, shift);
    g_free(scale);
    return value;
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
    return bridge_convert(run->torch, staged, run->steps[index].type);
}

static bool measures_batch(const pass *run, const graph_node *node)
{
    /* One value for each channel has no variance. */
    return node->op == GRAPH_BATCH_NORM && run->training &&
           !run->runner->net->tensors[node->weight].frozen &&
           (run->batch->samples > 1 || node->shape.height > 1 || node->shape.width > 1);
}

/* A batch norm takes away any bias before it, whose gradient is then zero without working it out.
 */
static bool bias_is_cancelled(const pass *run, int index)
{
    const graph *net = run->runner->net;
    const plan *step = &run->steps[index];
    if (step->readers != 1 || step->last_reader == net->node_count)
        return false;
    const graph_node *reader = &net->nodes[run->steps[step->last_reader].first];
    return measures_batch(run, reader) && reader->sources[0] == index;
}

static bridge_operands gather_operands(pass *run, int index)
{
    const plan *step = &run->steps[index];
    const graph_node *node = &run->runner->net->nodes[step->first];
    const bridge_type type = node->op == GRAPH_BATCH_NORM ? BRIDGE_FLOAT32 : step->type;
    bridge_operands with = {.batch_figures = measures_batch(run, node), .in_place = step->in_place};
    with.weight = use_tensor(run, node->weight, type);
    with.bias = use_tensor(run, node->bias, type);
    with.mean = use_tensor(run, node->mean, type);
    with.variance = use_tensor(run, node->variance, type);
    if (node->op == GRAPH_CONV && node->bias != GRAPH_NONE && bias_is_cancelled(run, index))
        with.bias = bridge_convert(run->torch, view_tensor(run, node->bias), type);
    return with;
}

/* libtorch blends n / (n - 1) times the variance into the running one. Scaling that one likewise
 * before, and back after, takes the factor out. */
static bridge_tensor measure_plainly(pass *run, const graph_node *node, const bridge_operands *with)
{
    const double n = (double)run->batch->samples * node->shape.height * node->shape.width;
    const bridge_tensor variance = view_tensor(run, node->variance);
    bridge_scale(run->torch, variance, n / (n - 1));
    const bridge_tensor value = bridge_apply(run->torch, node, with);
    bridge_scale(run->torch, variance, (n - 1) / n);
    return value;
}

static bridge_tensor apply(pass *run, int index, bridge_operands *with)
{
    const graph *net = run->runner->net;
    const plan *step = &run->steps[index];
    graph_node node = net->nodes[step->first];
    for (int i = 0; i < step->source_count; i++)
        with->sources[i] = bridge_convert(run->torch, run->values[step->sources[i]], step->type);
    if (step->method == PLAN_FEED)
        return run_feed(run, index);
    if (node.op == GRAPH_CONSTANT)
        return with->weight;

    const bridge_shape source = batch_shape(net->nodes[node.sources[0]].shape, run->batch->samples);
    if (node.op == GRAPH_BATCH_NORM)
        node.rate = fmax(node.rate, run->batch->min_momentum);
    if (step->method == PLAN_NORM) {
        const graph_node *last =
            step->activation == GRAPH_NONE ? &node : &net->nodes[step->activation];
        const fused_norm op = {source,      step->type, node.epsilon,      node.rate,
                               step->pools, last->op,   (float)last->rate, run->runner->threads};
        return fused_norm_apply(run->torch, &op, with);
    }
    if (with->batch_figures)
        return measure_plainly(run, &node, with);
    if (step->method == PLAN_CONV) {
        node.op = GRAPH_CONV;
        return conv_apply(run->torch, &(conv_op){node, source, step->type, run->runner->threads},
                          with);
    }
    if (step->method == PLAN_MATRIX)
        node.op = GRAPH_LINEAR;
    if (node.op == GRAPH_DROPOUT || node.op == GRAPH_DROP_PATH) {
        if (!run->training || node.rate == 0)
            return with->sources[0];
        node.op = GRAPH_MULTIPLY;
        with->sources[1] = draw_mask(run, index);
    }
    return bridge_apply(run->torch, &node, with);
}

/* Keeps the node's value, and lets go of what no later node reads. */
static void run_node(pass *run, int index)
{
    const plan *step = &run->steps[index];
    process_advise_heap();
    bridge_operands with = gather_operands(run, index);
    const bridge_tensor mark = bridge_newest(run->torch);
    run->values[index] = apply(run, index, &with);
    for (bridge_tensor made = mark + 1; made <= bridge_newest(run->torch); made++)
        if (made != run->values[index])
            bridge_release(run->torch, made);
    for (int i = 0; i < step->source_count; i++)
        if (run->steps[step->sources[i]].last_reader == index &&
            run->runner->net->nodes[step->sources[i]].op != GRAPH_CONSTANT)
            bridge_release(run->torch, run->values[step->sources[i]]);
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
    const plan_options options = {runner->type, batch->samples, runner->on_cpu, batch->watch};
    pass run = {runner,
                runner->torch,
                batch,
                batch->mode == ENGINE_TRAIN,
                plan_create(net, &options),
                g_new0(bridge_tensor, net->node_count)};
    bridge_release_after(run.torch, runner->last_lasting);
    runner->tracked_count = 0;
    bridge_record(run.torch, run.training);
    for (int i = 0; i < net->node_count; i++) {
        if (run.steps[i].method != PLAN_ABSORBED)
            run_node(&run, i);
        if (batch->watch)
            show(&run, i);
    }
    bridge_record(run.torch, false);
    for (int i = 0; i < net->output_count; i++) {
        bridge_tensor holder;
        runner->results[i] = run.values[net->outputs[i].node];
        runner->outputs[i] = fetch(&run, net->outputs[i].node, batch->channels_last, &holder);
    }
    g_free(run.values);
    g_free(run.steps);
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
