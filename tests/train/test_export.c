/* Float ONNX files against the training graph, and the way back from them. */
#include "graph_edits.h"
#include "input/harness.h"
#include "train/graph/layers.h"
#include "train/net_trial.h"
#include "train/weights/weights.h"

#include "infer/session.h"

#include <math.h>

/* Other pictures must give outputs that differ by far more, or the comparison would be empty. */
static void assert_same_in_both(const char *name, const char *path, const graph *net)
{
    const trial_inputs inputs = trial_inputs_for(net, 2), others = trial_inputs_for(net, 3);
    g_autoptr(GArray) trained = trial_run_graph(net, &inputs);
    g_autoptr(GArray) exported = trial_run_onnx(path, net, &inputs);
    g_autoptr(GArray) unrelated = trial_run_graph(net, &others);
    const double difference = trial_largest_difference(trained, exported);
    const double signal = trial_largest_difference(trained, unrelated);
    print_message("%-14s differs by %.1e; other pictures by %.2f\n", name, difference, signal);
    assert_true(difference <= 1e-4);
    assert_true(signal > 0.05);
    g_free(inputs.planes);
    g_free(others.planes);
}

static void assert_weights_come_back(const char *path, const graph *net)
{
    safetensors *model;
    assert_int_equal(weights_open_model(path, &model, NULL), ALIGHT_OK);
    for (const graph_tensor *own = net->tensors; own < net->tensors + net->tensor_count; own++) {
        const safetensor *stored = safetensors_find(model, own->name);
        assert_non_null(stored);
        assert_int_equal(safetensor_count(stored), own->count);
        g_autofree float *values = g_new(float, own->count);
        safetensors_read(stored, values);
        for (size_t i = 0; i < own->count; i++)
            if (!(fabsf(values[i] - own->values[i]) <= 1e-6f * fabsf(own->values[i])))
                fail_msg("%s[%zu] was %g and is %g", own->name, i, own->values[i], values[i]);
    }
    safetensors_close(model);
}

TEST(every_architecture_gives_the_same_in_onnx_runtime_and_can_be_trained_on)
{
    for (int i = 0; i < net_architecture_count; i++) {
        const net_architecture *architecture = &net_architectures[i];
        const net_options options = trial_options(architecture);
        graph *net = trial_enliven(net_build(architecture, &options, NULL, NULL), 1);
        trial_export("model.onnx", net, NULL, (export_options){0});
        assert_same_in_both(architecture->name, "model.onnx", net);
        assert_weights_come_back(".", net);
        graph_destroy(net);
    }
}

static int conv(graph *net, int x, const char *name, int kernel)
{
    return graph_conv(net, x, name, (graph_filter){6, .kernel = kernel, .bias = true});
}

/* What the architectures do not use, and what looks foldable but is not. */
static graph *odd_layers(void)
{
    graph *net = graph_create();
    const int image = graph_input(net, "images", (graph_shape){3, 12, 16, .flat = false});
    const graph_start offsets = {GRAPH_NORMAL, 1};
    const int shared =
        conv(net, graph_add(net, image, graph_parameter(net, "a", 3, offsets)), "b", 3);
    int x = graph_add(net, graph_batch_norm(net, shared, "c", 1e-3, 0.1), shared);
    x = graph_apply_rate(net, graph_max_pool(net, x, 3, 2), GRAPH_DROP_PATH, 0.5);
    x = graph_add(net, conv(net, x, "d", 3), conv(net, graph_apply(net, x, GRAPH_RELU), "e", 1));
    x = graph_add(net, conv(net, x, "f", 1), conv(net, x, "g", 5));
    int vector = graph_apply(net, graph_apply(net, x, GRAPH_GLOBAL_AVERAGE), GRAPH_FLATTEN);
    vector = graph_layer_norm(net, graph_linear(net, vector, "h", 6), "i", 1e-5);
    vector = graph_apply_rate(net, vector, GRAPH_DROPOUT, 0.5);
    graph_add_output(net, graph_multiply(net, x, vector), "map");
    graph_add_output(net, vector, "vector");
    return trial_enliven(net, 1);
}

TEST(layers_that_cannot_be_folded_are_written_as_they_are)
{
    graph *net = odd_layers();
    assert_same_in_both("odd layers", trial_export("odd.onnx", net, NULL, (export_options){0}),
                        net);
    assert_weights_come_back("odd.onnx", net);
    graph_destroy(net);
}

TEST(a_file_of_free_size_takes_other_sizes)
{
    const net_architecture *architecture = net_find("yolov7-tiny");
    const net_options options = trial_options(architecture);
    graph *net = trial_enliven(net_build(architecture, &options, NULL, NULL), 1);
    trial_export("free.onnx", net, NULL, (export_options){.free_size = true});
    assert_null(graph_resize(net, 32, 128));
    assert_same_in_both("resized", "free.onnx", net);
    graph_destroy(net);
}

TEST(metadata_reaches_the_runtime_and_tells_how_to_build_the_network_again)
{
    const net_architecture *architecture = net_find("mlp");
    const net_options options = {24, 16, .camera_angle = true};
    graph *net = net_build(architecture, &options, NULL, NULL);
    json_auto_t *metadata = json_pack("{ss}", "names", "[\"çatı\"]");
    net_describe(architecture, &options, metadata);
    trial_export("model.onnx", net, NULL, (export_options){.metadata = metadata});

    onnx_session *session;
    assert_int_equal(session_open("model.onnx", NULL, 1, &session, NULL), ALIGHT_OK);
    assert_string_equal(session_metadata(session, "alight_format"), "1");
    assert_string_equal(session_metadata(session, "alight_task"), "slope");
    assert_string_equal(session_metadata(session, "names"), "[\"çatı\"]");
    assert_string_equal(session_inputs(session)->names[1], "camera_angle_deg");
    assert_string_equal(session_outputs(session)->names[0], "slope_deg");
    session_close(session);

    safetensors *model;
    net_options read = {0};
    assert_int_equal(weights_open_model("model.onnx", &model, NULL), ALIGHT_OK);
    assert_ptr_equal(net_described(safetensors_all_metadata(model), &read), architecture);
    assert_true(read.width_px == 24 && read.height_px == 16 && read.camera_angle);
    safetensors_close(model);
    graph_destroy(net);
}

TEST(weights_that_are_not_finite_are_refused)
{
    graph *net = odd_layers();
    alight_error error;
    net->tensors[graph_find_tensor(net, "f.weight")].values[3] = NAN;
    assert_null(export_onnx(net, &(export_options){0}, &error));
    assert_contains(error.message, "f.weight are not finite");
    graph_destroy(net);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_architecture_gives_the_same_in_onnx_runtime_and_can_be_trained_on),
        SCRATCH_TEST(layers_that_cannot_be_folded_are_written_as_they_are),
        SCRATCH_TEST(a_file_of_free_size_takes_other_sizes),
        SCRATCH_TEST(metadata_reaches_the_runtime_and_tells_how_to_build_the_network_again),
        cmocka_unit_test(weights_that_are_not_finite_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
