/* The engine's fast paths against libtorch's plain ops, which a watched pass runs, as a GPU does.
 */
#include "train/engine_harness.h"
#include "train/graph/plan.h"
#include "train/graph/winograd.h"

#include <glib.h>

static void count_nodes(void *context, int node, const float *values, size_t count)
{
    assert_int_equal(node, (*(int *)context)++);
    assert_true(isfinite(values[count - 1]));
}

static engine_batch plainly(engine_mode mode, int *nodes_seen)
{
    engine_batch batch = batch_of(mode);
    batch.watch = count_nodes;
    batch.watch_context = nodes_seen;
    *nodes_seen = 0;
    return batch;
}

static void compare_outputs(const graph *net, engine_mode mode)
{
    engine *fast = start(net, ENGINE_FLOAT32), *plain = start(net, ENGINE_FLOAT32);
    int seen;
    loss_of(fast, net, batch_of(mode));
    loss_of(plain, net, plainly(mode, &seen));
    assert_int_equal(seen, net->node_count);
    for (size_t i = 0; i < SAMPLES * graph_shape_count(graph_output_shape(net, 0)); i++)
        assert_near((double)engine_output(fast, 0)[i], engine_output(plain, 0)[i], 1e-4);
    engine_destroy(fast);
    engine_destroy(plain);
}

/* In float32 they must agree. In bfloat16 the fast path may not be much further from that answer
 * than libtorch's own ops are. */
static void compare_gradients(const graph *net)
{
    int seen;
    graph *truth = gradients_of(net, ENGINE_FLOAT32, plainly(ENGINE_TRAIN, &seen));
    graph *fast = gradients_of(net, ENGINE_FLOAT32, batch_of(ENGINE_TRAIN));
    graph *plain_half = gradients_of(net, ENGINE_BFLOAT16, plainly(ENGINE_TRAIN, &seen));
    graph *fast_half = gradients_of(net, ENGINE_BFLOAT16, batch_of(ENGINE_TRAIN));
    for (int i = 0; i < net->tensor_count; i++) {
        const graph_tensor *true_one = &truth->tensors[i];
        const double length = length_of(true_one, NULL);
        const double full = length_of(true_one, &fast->tensors[i]);
        const double half = length_of(true_one, &fast_half->tensors[i]);
        const double usual = length_of(true_one, &plain_half->tensors[i]);
        if (!(full <= 1e-4 * length + (true_one->buffer ? 0 : 1e-3) &&
              half <= 2 * usual + 0.02 * length))
            fail_msg("%s, of length %g, is off by %g, and in bfloat16 by %g against %g",
                     true_one->name, length, full, half, usual);
    }
    graph_destroy(truth);
    graph_destroy(fast);
    graph_destroy(plain_half);
    graph_destroy(fast_half);
}

/* Ends the graph at x and compares. The fast path must have spared that many nodes. */
static void compare(graph *net, int x, int absorbed)
{
    graph_add_output(net, graph_conv(net, x, "head", (graph_filter){2, .bias = true}), "y");
    g_autofree plan *steps = plan_create(net, &(plan_options){BRIDGE_BFLOAT16, SAMPLES, true, 0});
    for (int i = 0; i < net->node_count; i++)
        absorbed -= steps[i].method == PLAN_ABSORBED;
    assert_int_equal(absorbed, 0);
    compare_outputs(started(net), ENGINE_EVALUATE);
    compare_outputs(net, ENGINE_TRAIN);
    compare_gradients(net);
    graph_destroy(net);
}

static int picture(graph *net, int width, int height)
{
    return graph_input(net, "picture", (graph_shape){3, height, width, false});
}

static int normalised(graph *net, int x, int channels)
{
    x = graph_conv(net, x, "conv", (graph_filter){channels, .kernel = 3, .bias = true});
    return graph_batch_norm(net, x, "bn", 1e-3, 0.1);
}

static const graph_op activations[] = {GRAPH_RELU, GRAPH_LEAKY_RELU, GRAPH_ELU, GRAPH_SILU};

static void norms_with_activations_and_shortcuts(void **state)
{
    (void)state;
    const int channels[] = {5, 24, 300, 16};
    for (int i = 0; i < 8; i++) {
        graph *net = graph_create();
        const int input = picture(net, i == 1 ? 47 : 9, i == 1 ? 29 : 7);
        int x = normalised(net, input, channels[i % 4]);
        if (i >= 4)
            x = graph_add(
                net, graph_conv(net, input, "short", (graph_filter){.channels = channels[i % 4]}),
                x);
        compare(net, graph_apply_rate(net, x, activations[i % 4], 0.1), i < 4 ? 1 : 2);
    }
}

static void norms_with_pools(void **state)
{
    (void)state;
    for (int i = 0; i < 8; i++) {
        graph *net = graph_create();
        const graph_op activation = activations[i % 4];
        int x = normalised(net, picture(net, 26, i == 2 ? 22 : 6), i % 2 ? 16 : 48);
        if (i < 4)
            x = graph_apply_rate(net, graph_max_pool(net, x, 2, 2), activation, 0.1);
        else
            x = graph_max_pool(net, graph_apply_rate(net, x, activation, 0.1), 2, 2);
        compare(net, x, i >= 4 && activation == GRAPH_SILU ? 1 : 2);
    }
}

/* On a blank picture all four values tie, and only one may take the gradient. */
static void pools_of_equal_values(void **state)
{
    (void)state;
    graph *net = graph_create();
    int x = picture(net, 8, 8);
    x = graph_multiply(net, x, graph_constant(net, "gain", 3, (float[]){0, 0, 0}));
    x = graph_add(net, x, graph_constant(net, "shift", 3, (float[]){1, -2, 3}));
    compare(net, graph_max_pool(net, normalised(net, x, 16), 2, 2), 3);
}

static void a_frozen_norm_passes_gradients_back(void **state)
{
    (void)state;
    graph *net = graph_create();
    const int x = normalised(net, picture(net, 10, 6), 16);
    net->tensors[net->nodes[x].weight].frozen = net->tensors[net->nodes[x].bias].frozen = true;
    compare(net, graph_apply(net, graph_max_pool(net, x, 2, 2), GRAPH_ELU), 2);
}

static void depthwise_kernels_on_maps_of_any_size(void **state)
{
    (void)state;
    const struct {
        int kernel, stride, width, height;
    } cases[] = {{3, 1, 2, 2}, {3, 2, 8, 7}, {5, 1, 6, 3}, {5, 2, 4, 4},
                 {5, 2, 9, 6}, {7, 1, 1, 1}, {7, 1, 8, 5}, {4, 3, 9, 8}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        graph *net = graph_create();
        int x = picture(net, cases[i].width, cases[i].height);
        x = graph_conv(net, x, "wide", (graph_filter){.channels = 24});
        const graph_filter filter = {24, cases[i].kernel, cases[i].stride, 24, .bias = i % 2};
        compare(net, graph_conv(net, x, "deep", filter), 0);
    }
}

static void threads_share_the_gradients_of_weights(void **state)
{
    (void)state;
    graph *net = graph_create();
    int x = graph_conv(net, picture(net, 50, 44), "a", (graph_filter){16, 3, .bias = true});
    x = graph_linear(net, graph_apply(net, x, GRAPH_RELU), "b", 32);
    compare(net, graph_conv(net, x, "c", (graph_filter){8, 3, .stride = 2, .groups = 2}), 0);
}

/* Sides that tiles do not divide, and enough tiles for several blocks on each thread. */
static void dense_filters_by_winograd(void **state)
{
    (void)state;
    const struct {
        int inputs, outputs, width, height;
    } cases[] = {{16, 48, 13, 14}, {32, 16, 50, 41}, {64, 64, 4, 70}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        graph *net = graph_create();
        int x = picture(net, cases[i].width, cases[i].height);
        x = graph_conv(net, x, "wide", (graph_filter){.channels = cases[i].inputs});
        x = graph_conv(net, x, "dense", (graph_filter){cases[i].outputs, .kernel = 3});
        const bridge_shape source = {SAMPLES, cases[i].inputs, cases[i].height, cases[i].width};
        assert_true(winograd_suits(&(conv_op){net->nodes[x], source, BRIDGE_FLOAT32, 1}));
        compare(net, x, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(norms_with_activations_and_shortcuts),
        cmocka_unit_test(norms_with_pools),
        cmocka_unit_test(pools_of_equal_values),
        cmocka_unit_test(a_frozen_norm_passes_gradients_back),
        cmocka_unit_test(depthwise_kernels_on_maps_of_any_size),
        cmocka_unit_test(threads_share_the_gradients_of_weights),
        cmocka_unit_test(dense_filters_by_winograd),
    };
    return cmocka_run_group_tests(tests, draw_data, NULL);
}
