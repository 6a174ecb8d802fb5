/* The engine against arithmetic done here: finite differences, and Adam and batch norm by formula.
 */
#include "graph_edits.h"
#include "train/engine_harness.h"
#include "train/graph/bridge.h"

#include <glib.h>

enum { WIDTH = 14, HEIGHT = 11, PIXELS = SAMPLES * HEIGHT * WIDTH * 3 };

static const graph_shape picture = {3, HEIGHT, WIDTH, false}, number = {1, 1, 1, true};
static float *part_of(engine *runner, engine_part part)
{
    float *values = g_new(float, engine_part_size(runner, part));
    MUST(engine_get(runner, part, values, &error));
    return values;
}

/* Every op, in the arrangements that the real networks have. */
static graph *every_op(void)
{
    graph *net = graph_create();
    int x = graph_input(net, "picture", picture);
    const int angle = graph_input(net, "angle", number);
    x = graph_add(net, x, graph_constant(net, "shift", 3, (float[]){-0.5F, -0.4F, -0.6F}));
    x = graph_multiply(net, x, graph_constant(net, "gain", 3, (float[]){2, 3, 4}));
    x = block(net, x, "stem", (graph_filter){.channels = 20, .kernel = 5, .bias = true}, GRAPH_ELU);
    const int fine = graph_max_pool(net, x, 2, 2);

    x = block(net, fine, "deep", (graph_filter){.channels = 20, .kernel = 5, .groups = 20},
              GRAPH_SILU);
    int gate = graph_apply(net, x, GRAPH_GLOBAL_AVERAGE);
    gate = graph_conv(net, gate, "squeeze", (graph_filter){.channels = 4, .bias = true});
    gate = graph_conv(net, graph_apply(net, gate, GRAPH_SILU), "excite",
                      (graph_filter){.channels = 20, .bias = true});
    x = graph_multiply(net, x, graph_apply(net, gate, GRAPH_SIGMOID));
    x = graph_conv(net, x, "project", (graph_filter){.channels = 20});
    x = graph_batch_norm(net, x, "project_bn", 1e-5, 0.1);
    x = graph_apply(net, graph_add(net, x, fine), GRAPH_RELU);

    int y = graph_linear(net, graph_layer_norm(net, x, "ln", 1e-6), "fc", 20);
    y = graph_multiply(net, graph_apply(net, y, GRAPH_GELU),
                       graph_parameter(net, "gamma", 20, (graph_start){GRAPH_NORMAL, 1}));
    x = graph_add(net, x, graph_apply_rate(net, y, GRAPH_DROP_PATH, 0.3));
    x = block(net, x, "down", (graph_filter){.channels = 6, .kernel = 3, .stride = 2, .groups = 2},
              GRAPH_LEAKY_RELU);
    x = graph_concat(net, (int[]){x, graph_max_pool(net, x, 3, 1), graph_max_pool(net, x, 5, 1)},
                     3);
    y = block(net, graph_upsample(net, x, 2), "up", (graph_filter){.channels = 8}, GRAPH_RELU);
    y = graph_conv(net, y, "map", (graph_filter){.channels = 2, .kernel = 3, .bias = true});
    graph_add_output(net, y, "map");

    x = graph_apply_rate(net, graph_apply(net, x, GRAPH_FLATTEN), GRAPH_DROPOUT, 0.2);
    graph_add_output(net, graph_linear(net, graph_concat(net, (int[]){x, angle}, 2), "value", 2),
                     "value");
    return started(net);
}

static double loss_moved(const graph *net, int tensor, const float *direction, double step)
{
    graph *moved = graph_copy(net);
    for (size_t i = 0; i < net->tensors[tensor].count; i++)
        moved->tensors[tensor].values[i] += (float)(step * direction[i]);
    engine *runner = start(moved, ENGINE_FLOAT32);
    const double loss = loss_of(runner, net, batch_of(ENGINE_TRAIN));
    engine_destroy(runner);
    graph_destroy(moved);
    return loss;
}

/* Along the gradient, and along a direction that knows nothing of it. */
static void check_differences(const graph *net)
{
    graph *gradients = gradients_of(net, ENGINE_FLOAT32, batch_of(ENGINE_TRAIN));
    for (int t = 0; t < net->tensor_count; t++) {
        if (!graph_tensor_trains(&net->tensors[t]))
            continue;
        const graph_tensor *gradient = &gradients->tensors[t];
        const graph_tensor unrelated = {.count = gradient->count, .values = costs[1]};
        for (int i = 0; i < 2; i++) {
            const graph_tensor *along = i ? &unrelated : gradient;
            const double length = length_of(along, NULL);
            if (length == 0)
                continue;
            const double tolerance = 0.01 * length_of(gradient, NULL) + 0.03;
            double expected = 0, found = NAN;
            for (size_t j = 0; j < gradient->count; j++)
                expected += gradient->values[j] * along->values[j] / length;
            /* A step may cross the kink of a ReLU or a pool; then a shorter one is tried. */
            for (int halvings = 0; halvings < 5 && !(fabs(found - expected) < tolerance);
                 halvings++) {
                const double step = ldexp(1e-3, -halvings);
                found = (loss_moved(net, t, along->values, step / length) -
                         loss_moved(net, t, along->values, -step / length)) /
                        (2 * step);
            }
            if (!(fabs(found - expected) < tolerance))
                fail_msg("%s: %g by differences, %g by the engine", gradient->name, found,
                         expected);
        }
    }
    graph_destroy(gradients);
}

static void gradients_equal_finite_differences(void **state)
{
    (void)state;
    graph *net = every_op();
    check_differences(net);
    graph_destroy(net);
}

static void frozen_layers_stay_and_pass_gradients_on(void **state)
{
    (void)state;
    graph *net = every_op();
    const size_t all = graph_trainable_count(net);
    graph_freeze_through(net, graph_find_node(net, "stem.bn"));
    net->tensors[graph_find_tensor(net, "down.bn.weight")].frozen = true;
    net->tensors[graph_find_tensor(net, "down.bn.bias")].frozen = true;
    assert_int_equal(all - graph_trainable_count(net), 20 * 75 + 3 * 20 + 2 * 6);
    check_differences(net);

    engine *runner = start(net, ENGINE_FLOAT32);
    add_gradients(runner, net, batch_of(ENGINE_TRAIN));
    double norm;
    MUST(engine_step(runner, &(engine_update){1, 0.1, 0.9, 0.999, 1e-8, 0.1, ENGINE_ADAMW, 0},
                     &norm, &error));
    graph *after = graph_copy(net);
    MUST(engine_store(runner, false, after, &error));
    for (int i = 0; i < net->tensor_count; i++) {
        const char *name = net->tensors[i].name;
        const bool stays = g_str_has_prefix(name, "stem") || g_str_has_prefix(name, "down.bn") ||
                           net->tensors[i].start.distribution == GRAPH_GIVEN;
        if (stays != (length_of(&net->tensors[i], &after->tensors[i]) == 0))
            fail_msg("%s", name);
    }
    graph_destroy(after);
    engine_destroy(runner);
    graph_destroy(net);
}

/* y = w x + b, with x = 0.3, so that the gradients are known. */
static graph *line(void)
{
    graph *net = graph_create();
    graph_add_output(net, graph_linear(net, graph_input(net, "x", number), "line", 1), "y");
    net->tensors[0].values[0] = 2;
    net->tensors[1].values[0] = -1;
    return net;
}

static double step_line(engine *runner, float cost, const engine_update *update)
{
    const engine_batch batch = {ENGINE_TRAIN, 1, .inputs = {{.planes = angles}}};
    double norm;
    for (int half = 0; half < 2; half++) {
        MUST(engine_forward(runner, &batch, &error));
        MUST(engine_backward(runner, (const float *[]){&(float){cost / 2}}, &error));
    }
    MUST(engine_step(runner, update, &norm, &error));
    return norm;
}

static void check_adam(bool decoupled)
{
    graph *net = line();
    engine *runner = start(net, ENGINE_FLOAT32);
    double value[2] = {2, -1}, mean[2] = {2, -1}, first[2] = {0}, second[2] = {0};
    const float steps[] = {0.5F, -4, 1, 0.01F, 3};
    for (int n = 1; n <= 5; n++) {
        const engine_update update = {
            n, 0.1 / n, 0.8, 0.95, 1e-3, 0.2, decoupled ? ENGINE_ADAMW : ENGINE_ADAM, 2};
        const double cost = steps[n - 1], norm = fabs(cost) * hypot(0.3, 1);
        assert_true(isnan(step_line(runner, NAN, &update)));
        assert_near(step_line(runner, (float)cost, &update), norm, 1e-5);
        MUST(engine_average(runner, 0.75, &error));
        for (int i = 0; i < 2; i++) {
            const double decay = i == 0 ? 0.2 * value[i] : 0;
            const double gradient =
                cost * (i == 0 ? 0.3 : 1) * fmin(1, 2 / norm) + (decoupled ? 0 : decay);
            first[i] = 0.8 * first[i] + 0.2 * gradient;
            second[i] = 0.95 * second[i] + 0.05 * gradient * gradient;
            const double spread = sqrt(second[i] / (1 - pow(0.95, n))) + 1e-3;
            value[i] -=
                update.rate * (first[i] / (1 - pow(0.8, n)) / spread + (decoupled ? decay : 0));
            mean[i] = 0.75 * mean[i] + 0.25 * value[i];
        }
    }
    for (int averaged = 0; averaged < 2; averaged++) {
        const double *expected = averaged ? mean : value;
        MUST(engine_store(runner, averaged, net, &error));
        assert_near(net->tensors[0].values[0], expected[0], 2e-6);
        assert_near(net->tensors[1].values[0], expected[1], 2e-6);
        const engine_batch batch = {averaged ? ENGINE_EVALUATE_AVERAGED : ENGINE_EVALUATE, 1,
                                    .inputs = {{.planes = angles}}};
        MUST(engine_forward(runner, &batch, &error));
        assert_near(*engine_output(runner, 0), 0.3 * expected[0] + expected[1], 2e-6);
    }
    engine_destroy(runner);
    graph_destroy(net);
}

static void adam_and_adamw_follow_their_formulas(void **state)
{
    (void)state;
    check_adam(false);
    check_adam(true);
}

/* A gradient with one entry in each row and column has those as its singular values. */
static void check_muon(int rows, int columns)
{
    graph *net = graph_create();
    const int x = graph_input(net, "x", (graph_shape){columns, 1, 1, true});
    graph_add_output(net, graph_linear(net, x, "layer", rows), "y");
    engine *runner = start(started(net), ENGINE_FLOAT32);
    g_autofree float *before = part_of(runner, ENGINE_WEIGHTS);
    g_autofree float *gradient = g_new0(float, engine_part_size(runner, ENGINE_GRADIENTS));
    for (int i = 0; i < 16; i++)
        gradient[i * columns + 5 * i % 16] = powf(-0.8F, (float)i);
    MUST(engine_set(runner, ENGINE_GRADIENTS, gradient, &error));
    double norm;
    MUST(engine_step(runner, &(engine_update){1, 0.1, 0.9, 0.999, 1e-8, 0.5, ENGINE_MUON, 0}, &norm,
                     &error));
    g_autofree float *after = part_of(runner, ENGINE_WEIGHTS);
    for (int i = 0; i < rows * columns; i++) {
        const double step = (0.95 * before[i] - after[i]) / (0.1 * 0.2 * sqrt(25));
        if (gradient[i] == 0)
            assert_near(step, 0, 1e-5);
        else
            assert_near(step, copysign(0.94, gradient[i]), 0.27);
    }
    engine_destroy(runner);
    graph_destroy(net);
}

static void muon_steps_alike_along_strong_and_weak_directions(void **state)
{
    (void)state;
    check_muon(16, 25);
    check_muon(25, 16);
}

static void batch_norm_follows_its_formula(void **state)
{
    (void)state;
    graph *net = graph_create();
    graph_add_output(net, graph_batch_norm(net, graph_input(net, "x", picture), "bn", 0.01, 0.1),
                     "y");
    graph_initialise(net, 1);
    engine *runner = start(net, ENGINE_FLOAT32);
    const double count = PIXELS / 3.0;
    double mean = 0, variance = 0; /* of green */
    for (int i = 1; i < PIXELS; i += 3)
        mean += pixels[i] / 255.0 / count;
    for (int i = 1; i < PIXELS; i += 3)
        variance += pow(pixels[i] / 255.0 - mean, 2) / count;
    const double kept_mean = 0.25 * mean, kept = 0.75 + 0.25 * variance;

    engine_batch batch = batch_of(ENGINE_TRAIN);
    batch.min_momentum = 0.25;
    loss_of(runner, net, batch);
    assert_near(engine_output(runner, 0)[WIDTH * HEIGHT + 2],
                (pixels[7] / 255.0 - mean) / sqrt(variance + 0.01), 1e-5);
    batch.mode = ENGINE_EVALUATE;
    batch.channels_last = true;
    loss_of(runner, net, batch);
    assert_near(engine_output(runner, 0)[7], (pixels[7] / 255.0 - kept_mean) / sqrt(kept + 0.01),
                1e-5);
    engine_destroy(runner);
    graph_destroy(net);
}

static void dropping_depends_on_the_sample_alone(void **state)
{
    (void)state;
    graph *net = graph_create();
    const int x = graph_input(net, "x", picture);
    graph_add_output(net, graph_apply_rate(net, x, GRAPH_DROPOUT, 0.25), "y");
    engine *runner = start(net, ENGINE_FLOAT32);
    engine_batch batch = batch_of(ENGINE_TRAIN);
    batch.channels_last = true;
    loss_of(runner, net, batch);
    float whole[PIXELS];
    int dropped = 0;
    for (int i = 0; i < PIXELS; i++) {
        whole[i] = engine_output(runner, 0)[i];
        dropped += whole[i] == 0;
        if (whole[i] != 0)
            assert_near(whole[i], pixels[i] / 255.0 / 0.75, 1e-6);
    }
    assert_near((double)dropped / PIXELS, 0.25, 0.04);

    batch.first_sample = batch.samples = SAMPLES / 2;
    batch.inputs[0].pixels += PIXELS / 2;
    loss_of(runner, net, batch);
    assert_memory_equal(engine_output(runner, 0), whole + PIXELS / 2, sizeof whole / 2);
    batch.first_sample = 100;
    loss_of(runner, net, batch);
    assert_memory_not_equal(engine_output(runner, 0), whole + PIXELS / 2, sizeof whole / 2);
    engine_destroy(runner);
    graph_destroy(net);
}

static void train(engine *runner, const graph *net, int from, int to)
{
    for (int n = from; n <= to; n++) {
        engine_batch batch = batch_of(ENGINE_TRAIN);
        batch.first_sample = (uint64_t)n * SAMPLES;
        add_gradients(runner, net, batch);
        double norm;
        MUST(engine_step(runner,
                         &(engine_update){n, 0.01, 0.9, 0.999, 1e-8, 0.01, ENGINE_ADAMW, 10}, &norm,
                         &error));
        MUST(engine_average(runner, 0.9, &error));
    }
}

static void a_restored_engine_ends_with_the_same_bits(void **state)
{
    (void)state;
    graph *net = every_op();
    engine *straight = start(net, ENGINE_FASTEST);
    const double before = loss_of(straight, net, batch_of(ENGINE_EVALUATE));
    train(straight, net, 1, 3);
    graph_initialise(net, 99);
    engine *restored = start(net, ENGINE_FASTEST);
    for (int part = 0; part < ENGINE_PART_COUNT; part++) {
        g_autofree float *values = part_of(straight, part);
        MUST(engine_set(restored, part, values, &error));
    }
    train(straight, net, 4, 8);
    train(restored, net, 4, 8);
    for (int part = 0; part < ENGINE_PART_COUNT; part++) {
        g_autofree float *a = part_of(straight, part), *b = part_of(restored, part);
        assert_memory_equal(a, b, engine_part_size(straight, part) * sizeof *a);
    }
    assert_true(loss_of(straight, net, batch_of(ENGINE_EVALUATE)) < before - 50);
    engine_destroy(straight);
    engine_destroy(restored);
    graph_destroy(net);
}

static void mistakes_are_reported(void **state)
{
    (void)state;
    graph *net = every_op();
    engine *runner = start(net, ENGINE_FLOAT32);
    assert_int_equal(engine_backward(runner, (const float *[]){costs[0], NULL}, &error),
                     ALIGHT_BAD_INPUT);
    assert_int_equal(engine_forward(runner, &(engine_batch){.samples = 1}, &error),
                     ALIGHT_BAD_INPUT);
    assert_true(isfinite(loss_of(runner, net, batch_of(ENGINE_EVALUATE))));
    assert_non_null(strstr(graph_resize(net, 1, 1), "smaller than its kernel"));
    engine_destroy(runner);

    graph_add(net, net->outputs[0].node, net->inputs[0].node);
    assert_int_equal(engine_create(net, &(engine_options){0}, &runner, &error), ALIGHT_BAD_INPUT);
    assert_non_null(strstr(error.message, "different sizes"));
    assert_null(runner);
    graph_destroy(net);
}

static void an_exception_becomes_a_status(void **state)
{
    (void)state;
    bridge *torch = bridge_create(-1, 1);
    const bridge_tensor two = bridge_zeros(torch, 2);
    bridge_copy(torch, two, bridge_zeros(torch, 3));
    assert_int_equal(bridge_zeros(torch, 1), BRIDGE_NONE);
    assert_int_equal(bridge_status(torch, &error), ALIGHT_BAD_INPUT);
    assert_non_null(strstr(error.message, "libtorch failed: "));
    assert_null(strchr(error.message, '\n'));
    assert_non_null(bridge_data(torch, two));
    bridge_destroy(torch);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_equal_finite_differences),
        cmocka_unit_test(frozen_layers_stay_and_pass_gradients_on),
        cmocka_unit_test(adam_and_adamw_follow_their_formulas),
        cmocka_unit_test(muon_steps_alike_along_strong_and_weak_directions),
        cmocka_unit_test(batch_norm_follows_its_formula),
        cmocka_unit_test(dropping_depends_on_the_sample_alone),
        cmocka_unit_test(a_restored_engine_ends_with_the_same_bits),
        cmocka_unit_test(mistakes_are_reported),
        cmocka_unit_test(an_exception_becomes_a_status),
    };
    return cmocka_run_group_tests(tests, draw_data, NULL);
}
