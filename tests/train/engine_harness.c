#include "train/engine_harness.h"

#include "base/random.h"

alight_error error;
uint8_t pixels[MOST];
const float angles[SAMPLES] = {0.3F, -1, 0.5F, 0.9F};
float costs[2][MOST];

int draw_data(void **state)
{
    (void)state;
    random_stream stream = random_seeded(1);
    for (int i = 0; i < MOST; i++)
        pixels[i] = (uint8_t)random_below(&stream, 256);
    for (int i = 0; i < 2 * MOST; i++)
        costs[i / MOST][i % MOST] = (float)random_normal(&stream, 0, 1);
    return 0;
}

engine *start(const graph *net, engine_precision precision)
{
    engine *runner;
    const engine_options options = {.device = ENGINE_CPU, .precision = precision, .threads = 2};
    MUST(engine_create(net, &options, &runner, &error));
    return runner;
}

engine_batch batch_of(engine_mode mode)
{
    return (engine_batch){
        .mode = mode, .samples = SAMPLES, .inputs = {{.pixels = pixels}, {.planes = angles}}};
}

double loss_of(engine *runner, const graph *net, engine_batch batch)
{
    MUST(engine_forward(runner, &batch, &error));
    double loss = 0;
    for (int i = 0; i < net->output_count; i++) {
        const size_t count = graph_shape_count(graph_output_shape(net, i)) * batch.samples;
        assert_true(count <= MOST);
        for (size_t j = 0; j < count; j++)
            loss += (double)engine_output(runner, i)[j] * costs[i][j];
    }
    return loss;
}

double add_gradients(engine *runner, const graph *net, engine_batch batch)
{
    const double loss = loss_of(runner, net, batch);
    MUST(engine_backward(runner, (const float *[]){costs[0], costs[1]}, &error));
    return loss;
}

int block(graph *net, int x, const char *name, graph_filter filter, graph_op activation)
{
    graph_enter(net, "%s", name);
    x = graph_batch_norm(net, graph_conv(net, x, "conv", filter), "bn", 1e-3, 0.1);
    graph_leave(net, 1);
    return graph_apply_rate(net, x, activation, 0.1);
}

graph *gradients_of(const graph *net, engine_precision precision, engine_batch batch)
{
    engine *runner = start(net, precision);
    graph *gradients = graph_copy(net);
    add_gradients(runner, net, batch);
    MUST(engine_store_part(runner, ENGINE_GRADIENTS, gradients, &error));
    MUST(engine_store_part(runner, ENGINE_BUFFERS, gradients, &error));
    engine_destroy(runner);
    return gradients;
}

double length_of(const graph_tensor *tensor, const graph_tensor *less)
{
    double sum = 0;
    for (size_t i = 0; i < tensor->count; i++)
        sum += pow(tensor->values[i] - (less ? less->values[i] : 0), 2);
    return sqrt(sum);
}

graph *started(graph *net)
{
    graph_initialise(net, 7);
    random_stream stream = random_seeded(2);
    for (int i = 0; i < net->tensor_count; i++) /* some scales negative, no shift zero */
        if (net->tensors[i].start.distribution == GRAPH_FILL && !net->tensors[i].buffer)
            for (size_t j = 0; j < net->tensors[i].count; j++)
                net->tensors[i].values[j] += (float)random_normal(&stream, 0, 0.8);
    return net;
}
